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
export JADOUBE_EVALFILE := $(EVALFILE)
endif

BUILD := $(CARGO) build --release --locked --bin jadoube --target-dir "$(CARGO_TARGET_DIR)"

.PHONY: engine dist signatures clean

engine:
	$(BUILD) --features "$(FEATURES)"
	cp "$(CARGO_TARGET_DIR)/release/jadoube$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"

# `make dist-PLATFORM` leaves that platform's archive in dist/. `make dist` makes all that Linux can.
# CROSS_FLAGS goes to cargo for the platforms that the machine is not.
VERSION = $(shell sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml)
ALL_PLATFORMS := linux-x86_64 linux-aarch64 windows-x86_64 macos-aarch64
PLATFORMS ?= linux-x86_64 linux-aarch64 windows-x86_64
CROSS_FLAGS ?=

TRIPLE_linux-x86_64 := x86_64-unknown-linux-gnu
TRIPLE_linux-aarch64 := aarch64-unknown-linux-gnu
TRIPLE_windows-x86_64 := x86_64-pc-windows-gnu
TRIPLE_macos-aarch64 := aarch64-apple-darwin

# In the rules below, $* is the platform.
NAME = jadoube-$(VERSION)-$*
TRIPLE = $(TRIPLE_$*)
IS_HOST = $(filter $(TRIPLE),$(shell rustc --print host-tuple))
IS_WINDOWS = $(filter windows-%,$*)
PROGRAM = jadoube$(if $(IS_WINDOWS),.exe)
PACK = $(if $(IS_WINDOWS),zip -qr $(NAME).zip,tar -czf $(NAME).tar.gz)
UNPACK = $(if $(IS_WINDOWS),unzip -qo $(NAME).zip,tar -xzf $(NAME).tar.gz)

.PHONY: $(ALL_PLATFORMS:%=dist-%) $(ALL_PLATFORMS:%=bench-%)
dist: $(PLATFORMS:%=dist-%)

# The C runtime is linked in, so that the program does not depend on the system's version of it.
$(ALL_PLATFORMS:%=dist-%): dist-%:
	RUSTFLAGS="-C target-feature=+crt-static" \
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
	$(BUILD) --target $(TRIPLE) $(if $(IS_HOST),,$(CROSS_FLAGS))
	rm -rf dist/$(NAME) dist/$(NAME).*
	mkdir -p dist/$(NAME)
	cp -R "$(CARGO_TARGET_DIR)/$(TRIPLE)/release/$(PROGRAM)" LICENSE README.md docs dist/$(NAME)
	cd dist && $(PACK) $(NAME)
	rm -r dist/$(NAME)

# `make bench-PLATFORM` runs the program in that archive, under $(EMULATOR) if one is given.
$(ALL_PLATFORMS:%=bench-%): bench-%:
	cd dist && $(UNPACK)
	$(EMULATOR) dist/$(NAME)/$(PROGRAM) bench > dist/$(NAME).bench
	rm -r dist/$(NAME)

# Each of those benches must have counted the nodes that the commit's message gives.
SIGNATURE ?= $(shell git log -1 --format=%B | sed -n 's/^Bench: //p')

signatures:
	@for platform in $(PLATFORMS); do \
	    nodes=$$(sed -n '$$s/ nodes .*//p' dist/jadoube-$(VERSION)-$$platform.bench); \
	    echo "$$platform: $$nodes nodes"; \
	    [ -n "$$nodes" ] && [ "$$nodes" = "$(SIGNATURE)" ] || \
	        { echo "error: the commit's message says 'Bench: $(SIGNATURE)'" >&2; exit 1; }; \
	done

clean:
	$(CARGO) clean --target-dir "$(CARGO_TARGET_DIR)"
	rm -rf dist "$(EXE:.exe=)$(SUFFIX)"
