# The commands that you type. CMake does the building; `make help` lists what is here.

BUILD ?= build
CH ?=
ARGS ?=
CMAKE_ARGS ?=
TESTS :=

# One job a core, but no more than the free memory allows at 700 MB a compiler.
JOBS ?= $(shell awk -v cores="$$(nproc)" '/^MemAvailable/ { n = int($$2 / 700000); \
	print (n < 1 ? 1 : n > cores ? cores : n) }' /proc/meminfo 2>/dev/null || echo 2)

chapters := $(notdir $(sort $(wildcard chapters/[0-9][0-9]-*)))
core := $(wordlist 2,7,$(chapters))

# CH may be 3, 03 or 03-spin-rebuild.
chapter := $(filter $(CH) $(CH)-% 0$(CH)-%,$(chapters))
number := $(firstword $(subst -, ,$(chapter)))
# `make lab` takes a project's name too.
project := $(and $(filter lab,$(MAKECMDGOALS)),$(wildcard common/tools/lab/projects/[0-9][0-9]-$(CH)))
ifneq ($(if $(project),,$(CH)),)
ifneq ($(words $(chapter)),1)
$(error There is no chapter '$(CH)'. The chapters are: $(chapters))
endif
endif

MAKEFLAGS += --no-print-directory
# The build reports on standard error, so that standard output is the demo's alone. The first step
# makes a target known that has been added since the last build.
cmake_build = MAKEFLAGS=--no-print-directory cmake --build "$(BUILD)"
build = { $(cmake_build) --target cmake_check_build_system && $(cmake_build) --parallel $(JOBS) $(1); } >&2

.DELETE_ON_ERROR:
.PHONY: all run serve trace book signatures doxygen test lab package sanitize test-browser test-redis test-http check-lessons prove-labs \
	test-install stress stress-one fuzz fuzz-all bench edition format clean help tools

all: $(BUILD)/Makefile ## learners: Build everything, optimised, into build/
	@$(call build)

run: $(BUILD)/Makefile ## learners: Play the core chapters' demos, or one: make run CH=3 ARGS=--help
	$(if $(ARGS),$(if $(CH),,$(error ARGS are for one demo. Say which, as in: make run CH=2 ARGS=--help)))
	@set -e; for name in $(or $(chapter),$(core)); do \
		$(call build,--target ch$$name); echo >&2; "$(BUILD)/bin/ch$$name" $(ARGS); done

serve: $(BUILD)/Makefile ## learners: Run a chapter's server: make serve CH=5 ARGS='--port 7000'
	$(if $(CH),,$(error Say which chapter's server, as in: make serve CH=5))
	@$(call build,--target ch$(chapter))
	@$(if $(lacks_book),! { command -v mkdocs && command -v doxygen; } >/dev/null || $(MAKE) book >&2)
	@exec "$(BUILD)/bin/ch$(chapter)" serve $(ARGS)
# Unless it is given a folder, the web server serves the book, which is built first where it can be.
lacks_book = $(and $(filter 13 14,$(number)),$(if $(filter --root --root=% --help -h,$(ARGS))$(wildcard $(BUILD)/book/index.html),,yes))

trace: $(BUILD)/Makefile ## learners: Play a demo, and make a timeline of it: make trace CH=3
	$(if $(CH),,$(error Say which chapter's demo, as in: make trace CH=3))
	@$(call build,--target ch$(chapter))
	@"$(BUILD)/bin/ch$(chapter)" --trace "$(BUILD)/$(chapter).html" $(ARGS)
	@echo "The timeline is $$(realpath "$(BUILD)/$(chapter).html")"

book: $(BUILD)/Makefile doxygen ## learners: Build the lessons, docs and signatures into a site, in build/book
	@command -v mkdocs >/dev/null || { \
		echo "The book needs MkDocs Material. On Debian or Ubuntu: sudo apt-get install mkdocs-material" >&2; \
		exit 1; }
	@$(call build,--target $(chapters:%=ch%))
	@python3 -B docs/book/stage.py "$(BUILD)/bin" "$(BUILD)/book-source"
	@mkdocs build --config-file "$(BUILD)/book-source/mkdocs.yml" --site-dir ../book
	@python3 -B docs/book/search_index.py "$(BUILD)/book"
	@echo "The book starts at $$(realpath "$(BUILD)/book/index.html")"

signatures: doxygen ## learners: Write the library's signatures as Markdown, with nothing to compile
	@rm -rf "$(BUILD)/signatures"
	@python3 -B docs/book/reference.py "$(BUILD)/signatures"
	@echo "The signatures start at $$(realpath "$(BUILD)/signatures/index.md")"

doxygen:
	@command -v doxygen >/dev/null || { \
		echo "The signatures need Doxygen. On Debian or Ubuntu: sudo apt-get install doxygen" >&2; \
		exit 1; }

test: $(BUILD)/Makefile ## learners: Build and run all the tests, or one chapter's: make test CH=3
	@$(call build,$(if $(tests),--target $(tests)))
	@ctest --test-dir "$(BUILD)" --output-on-failure --no-tests=error --parallel $(JOBS) \
		$(if $(tests),--tests-regex '^($(subst $() ,|,$(tests)))$$')
tests = $(strip $(if $(CH),test-$(number) $(if $(filter 16,$(number)),test-uring),$(TESTS)))

lab: $(BUILD)/Makefile ## learners: Make a workspace for a lab, in lab-NN or DIR: make lab CH=3
	$(if $(CH),,$(error Say which lab, as in: make lab CH=0))
	@$(call build,--target eddy-lab)
	@"$(BUILD)/bin/eddy-lab" start $(CH) $${DIR:+"$$DIR"} $(ARGS)

package: all ## instructors: Make an archive of the library, the demos and eddy-lab, in build/
	@cd "$(BUILD)" && cpack

sanitize: ## contributors: Run the tests under the address, undefined-behaviour and thread sanitizers
	@$(MAKE) test $(asan)
	@$(MAKE) test $(tsan) $(if $(TSAN_TESTS),TESTS='$(TSAN_TESTS)')
asan = BUILD="$(BUILD)/asan" CXX="$(or $(ASAN_CXX),$(CXX))" CMAKE_ARGS="$(debug) -DEDDY_SANITIZE=address,undefined"
tsan = BUILD="$(BUILD)/tsan" CXX="$(or $(TSAN_CXX),$(CXX))" CMAKE_ARGS="$(debug) -DEDDY_SANITIZE=thread" \
	TSAN_OPTIONS="suppressions=\"$(CURDIR)/tests/tsan.supp\""
debug = $(CMAKE_ARGS) -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-g1 \
	-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0

check-lessons: all ## contributors: Run every command in the lessons and docs; it needs nc, curl and redis-cli
	@CASE_SECONDS=1800 "$(BUILD)/tests/test-lessons" --no-skip

test-browser: all book ## contributors: Lint the timeline's page, and test it and the book; it needs Node and Chromium
	@cd tests/browser && npm ci --no-audit --no-fund && npm run lint && BUILD="$(BUILD)" npm test

test-redis: $(BUILD)/Makefile ## contributors: Compare chapter 12 with Redis; it needs redis-server, python3-redis, Node and micromamba
	@$(call build,--target test-redis)
	@[ -x "$(BUILD)/conda-redis/bin/redis-server" ] || \
		micromamba create -q -y -p "$$(realpath "$(BUILD)")/conda-redis" -c conda-forge redis-server redis-py
	@cd tests/redis && npm ci --no-audit --no-fund
	@"$(BUILD)/tests/test-redis"

test-http: $(BUILD)/Makefile ## contributors: Test chapters 13 and 14 with real peers and h11; it needs curl, wrk, openssl, python3-h11, python3-websockets and micromamba
	@$(call build,--target ch13-http ch14-tls ch16-io-uring tls_echo start_tls http-oracle)
	@[ -x "$(BUILD)/conda-http/bin/curl" ] || \
		micromamba create -q -y -p "$$(realpath "$(BUILD)")/conda-http" -c conda-forge curl h11 websockets openssl
	@set -e; for programs in /usr/bin "$$(realpath "$(BUILD)")/conda-http/bin"; do \
		BUILD="$(BUILD)" PATH="$$programs:$$PATH" python3 -B -m unittest discover -s tests/http; done

test-install: package ## contributors: Test the archive, find_package and FetchContent; it needs git
	@$(call build,--target test-install)
	@CASE_SECONDS=1800 "$(BUILD)/tests/test-install"

prove-labs: $(BUILD)/Makefile ## instructors: Prove every lab's grader, or some: make prove-labs LABS='2 3' REPEATS=2
	@$(call build,--target test-lab-proofs)
	@CASE_SECONDS=7200 "$(BUILD)/tests/test-lab-proofs" $(ARGS)

stress: $(BUILD)/Makefile ## contributors: Run the stress test at length under each sanitizer, and the scale test in full
	@$(call build,--target test-end-to-end)
	@FULL_SCALE=1 CASE_SECONDS=1800 "$(BUILD)/tests/test-end-to-end" --test-suite=scale
	@$(MAKE) stress-one $(asan)
	@$(MAKE) stress-one $(tsan)
stress-one: $(BUILD)/Makefile
	@$(call build,--target test-stress)
	@ROUNDS=$(ROUNDS) CASE_SECONDS=86400 "$(BUILD)/tests/test-stress"
ROUNDS ?= 1000

fuzz: ## contributors: Fuzz the decoders, HTTP and the RESP parser: make fuzz RUNS=10000; it needs Clang
	@$(MAKE) fuzz-all BUILD="$(BUILD)/fuzz" CXX=$(CLANG) CXXFLAGS=-fsanitize=fuzzer-no-link \
		CMAKE_ARGS="$(CMAKE_ARGS) -DEDDY_SANITIZE=address,undefined"
fuzz-all: $(BUILD)/Makefile
	@$(call build,--target fuzz-decoders fuzz-http fuzz-resp)
	@set -e; for name in decoders http resp; do mkdir -p "$(BUILD)/$$name"; \
		"$(BUILD)/tests/fuzz-$$name" -seed=$(SEED) -runs=$(RUNS) -max_len=512 -timeout=30 -verbosity=0 \
		-print_funcs=0 -print_final_stats=1 \
		-dict=tests/fuzz/$$name.dict -artifact_prefix="$(BUILD)/" "$(BUILD)/$$name"; done
CLANG ?= clang++-16
RUNS ?= 200000
SEED ?= 1

bench: $(BUILD)/Makefile ## contributors: Measure Eddy beside its peers, in 17 minutes: see docs/performance.md
	@{ dpkg -s $(bench_packages) && command -v javac; } >/dev/null || { \
		echo "The benchmark needs Debian's or Ubuntu's peers: sudo apt-get install default-jdk-headless $(bench_packages)" >&2; \
		exit 1; }
	@$(call build,--target bench-programs)
	@/usr/bin/python3 -B tests/bench/bench.py "$(BUILD)" $(ARGS)
bench_packages = libnetty-java libuv1-dev libasio-dev liburing-dev redis-server valgrind \
	python3-matplotlib nginx wrk curl openssl

edition: ## contributors: Freeze the labs and begin their next edition, or remake an old one: FROM=commit
	@common/tools/lab/editions/freeze.sh "$(FROM)" "$(EDITION)"

format: ## contributors: Lay out every source file with clang-format
	@find chapters common tests -name '*.[ch]pp' | xargs $(CLANG_FORMAT) -i
CLANG_FORMAT ?= clang-format-22

clean: ## learners: Delete build/
	rm -rf "$(BUILD)"

# Each target's comment starts with who it is for.
help: ## learners: List these commands
	@for who in learners instructors contributors; do echo "For $$who:"; \
		awk -F ":.*## $$who: " '/^[a-z-]+:/ && NF > 1 { printf "  make %-14s %s\n", $$1, $$2 }' Makefile; done

$(BUILD)/Makefile: | tools
	@cmake -S . -B "$(BUILD)" -G "Unix Makefiles" -DCMAKE_TARGET_MESSAGES=OFF $(CMAKE_ARGS) >&2

tools:
	@{ command -v cmake && command -v $(firstword $(CXX)) || { command -v cmake && command -v c++; }; } >/dev/null || { \
		echo "Eddy needs a C++ compiler and CMake. On Debian or Ubuntu: sudo apt-get install g++ cmake" >&2; \
		exit 1; }
