# The lab for a GPU, and the same code on an emulator for machines without one.
# Each width has its own build: `make WIDTH=1024` makes jadoube-gpu-1024.

OUT = ../target
WIDTH = 512
NVCC ?= nvcc
SOURCES = main.cu $(wildcard *.h)
PROGRAM = $(OUT)/jadoube-gpu$(if $(filter-out 512,$(WIDTH)),-$(WIDTH))

$(PROGRAM): $(SOURCES)
	mkdir -p $(OUT)
	$(NVCC) -std=c++20 -O3 -arch=sm_90 --use_fast_math $(NVCCFLAGS) -DWIDTH=$(WIDTH) main.cu -o $@

# The C library's fortified longjmp refuses to switch between the lanes' stacks.
$(PROGRAM)-emulated: $(SOURCES)
	mkdir -p $(OUT)
	$(CXX) -std=c++20 -O2 -march=native -fno-strict-aliasing -U_FORTIFY_SOURCE \
		-Wall -Werror -Wno-unknown-pragmas -DWIDTH=$(WIDTH) -x c++ main.cu -o $@

.PHONY: emulated
emulated: $(PROGRAM)-emulated
