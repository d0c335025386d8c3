# The lab for a GPU, and the same code on an emulator for machines without one.

OUT ?= ../target
NVCC ?= nvcc
SOURCES = main.cu $(wildcard *.h)

$(OUT)/jadoube-gpu: $(SOURCES)
	mkdir -p $(OUT)
	$(NVCC) -std=c++20 -O3 -arch=sm_90 --use_fast_math main.cu -o $@

# The C library's fortified longjmp refuses to switch between the lanes' stacks.
$(OUT)/jadoube-gpu-emulated: $(SOURCES)
	mkdir -p $(OUT)
	$(CXX) -std=c++20 -O2 -march=native -fno-strict-aliasing -U_FORTIFY_SOURCE \
		-Wall -Werror -Wno-unknown-pragmas -x c++ main.cu -o $@

.PHONY: emulated
emulated: $(OUT)/jadoube-gpu-emulated
