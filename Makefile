# `make` follows OpenBench's contract: it leaves the engine beside this file, named $(EXE),
# with the network $(EVALFILE) embedded if one is given. Players can use cargo alone.
EXE ?= jadoube
FEATURES ?=
CARGO ?= cargo
CARGO_TARGET_DIR ?= target

ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif

ifdef EVALFILE
export JADOUBE_EVALFILE := $(abspath $(EVALFILE))
endif

BUILD := $(CARGO) build --release --locked --bin jadoube --target-dir "$(CARGO_TARGET_DIR)"

.PHONY: engine dist clean

engine:
	$(BUILD) --features "$(FEATURES)"
	cp "$(CARGO_TARGET_DIR)/release/jadoube$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"

# `make dist`, on Linux, leaves one archive for each platform in dist/.
# CROSS_FLAGS goes to cargo for the platforms that the machine is not.
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
PLATFORMS := linux-x86_64 linux-aarch64 windows-x86_64
HOST = linux-$(shell uname -m)
NAME = jadoube-$(VERSION)-$*
CROSS_FLAGS ?=

dist-linux-x86_64: TRIPLE := x86_64-unknown-linux-gnu
dist-linux-aarch64: TRIPLE := aarch64-unknown-linux-gnu
dist-windows-x86_64: TRIPLE := x86_64-pc-windows-gnu
dist-linux-x86_64 dist-linux-aarch64: PROGRAM := jadoube
dist-linux-x86_64 dist-linux-aarch64: PACK = tar -czf $(NAME).tar.gz
dist-windows-x86_64: PROGRAM := jadoube.exe
dist-windows-x86_64: PACK = zip -qr $(NAME).zip

.PHONY: $(PLATFORMS:%=dist-%)
dist: $(PLATFORMS:%=dist-%)

# The C runtime is linked in, so that the program does not depend on the system's version of it.
$(PLATFORMS:%=dist-%): dist-%:
	RUSTFLAGS="-C target-feature=+crt-static" \
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
	$(BUILD) --target $(TRIPLE) $(if $(filter $*,$(HOST)),,$(CROSS_FLAGS))
	rm -rf dist/$(NAME) dist/$(NAME).*
	mkdir -p dist/$(NAME)
	cp -R "$(CARGO_TARGET_DIR)/$(TRIPLE)/release/$(PROGRAM)" LICENSE README.md docs dist/$(NAME)
	cd dist && $(PACK) $(NAME)
	rm -r dist/$(NAME)

clean:
	$(CARGO) clean --target-dir "$(CARGO_TARGET_DIR)"
	rm -rf dist "$(EXE:.exe=)$(SUFFIX)"
