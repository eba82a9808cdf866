# How a lab is built, in a workspace and by the grader alike.

# It sets these lists of sources. Given ones are in a few large units.
#   library    the chapters, with the files of the Build tasks
#   subjects   the part of the library that a Catch task tests
#   harness    what every test needs
#   tests      the lab's tests, and its extension
#   catchers   the tests that the learner writes
#   demo       the demo's own sources
# `lab` has the names that the course's CH= takes for this lab.
# For a project it sets `project`, and `server_flags` and `server_library` for the learner's server.
include .eddy/sources.mk
# A lab that needs the system's OpenSSL has its headers, and this, which sets `libraries`.
-include .eddy/packages/openssl.mk

.DELETE_ON_ERROR:
.PHONY: everything graded-objects graded-program

objectsOf = $(1:%=build/objects/%.o)
prelude := $(BENCH)build/objects/prelude.hpp
made_by := build/objects/made-by
compile = $(CXX) @.eddy/flags
link = $(CXX) -fsanitize=address,undefined -pthread -no-pie

# Lab 16's demo uses the kernel's ring, if this machine has liburing 2.3. Its tests never do.
ifneq ($(and $(filter 16,$(lab)),$(shell echo 'int flag = IORING_SETUP_DEFER_TASKRUN;' | \
	$(CXX) -include liburing.h -fsyntax-only -x c++ - 2>/dev/null && echo found)),)
compile += -DEDDY_HAS_LIBURING
libraries += -luring
endif

# common/tools/testing/wrapped_calls.cpp stands in for these calls.
wraps := $(patsubst __wrap_%,-Xlinker --wrap=%,$(sort \
	$(shell grep -o '__wrap_[A-Za-z0-9_]*' common/tools/testing/wrapped_calls.cpp)))

sealed := $(subjects:%=.eddy/sealed/%.txt)
server := $(if $(project),$(shell find src -name '*.cpp' 2>/dev/null))

everything: build/lab-tests $(if $(catchers),build/catch-tests) $(if $(server),build/server)
	@$(if $(server),:,rm -f build/server)

build/lab-tests: $(call objectsOf,$(tests) $(harness) $(library) $(subjects))
	@$(link) $^ $(wraps) $(libraries) -o $@

build/catch-tests: $(call objectsOf,$(catchers) $(harness) $(library) $(sealed))
	@$(link) $^ $(wraps) $(libraries) -o $@

build/demo: $(call objectsOf,$(demo) $(library) $(subjects))
	$(if $(demo),,$(error This lab has no demo))
	@$(link) $^ $(libraries) -o $@

# The folder is a prerequisite so that a file which has gone is left out.
build/server: $(call objectsOf,$(server) $(server_library)) src
	$(if $(server),,$(error There is no .cpp file in src/ yet))
	@$(link) $(filter %.o,$^) -o $@

$(prelude).gch: .eddy/flags
	@echo "Building the given code. This happens once, and takes a minute or two."
	@mkdir -p $(@D) && echo '#include "lab/workspace/prelude.hpp"' > $(prelude)
	@{ pwd -P && $(CXX) --version; } > $(made_by)
	@$(compile) -MMD -MP -MF $(prelude).d -MT $@ -x c++-header $(prelude) -o $@

build/objects/%.o: % .eddy/flags $(prelude).gch
	@echo "  compiling $<"
	@mkdir -p $(@D) && $(compile) -include $(prelude) -MMD -MP -c $< -o $@

$(call objectsOf,$(server)): build/objects/%.o: % .eddy/flags
	@echo "  compiling $<"
	@mkdir -p $(@D) && $(CXX) $(server_flags) -MMD -MP -c $< -o $@

# The wrong versions. Their text is turned round the alphabet, so that nobody reads it by accident.
$(call objectsOf,$(sealed)): build/objects/.eddy/sealed/%.txt.o: .eddy/sealed/%.txt $(prelude).gch
	@mkdir -p $(@D) && LC_ALL=C tr '!-~' 'P-~!-O' < $< | \
		$(compile) -g0 -w -include $(prelude) -MMD -MP -MF $(@:.o=.d) -MT $@ -x c++ -c - -o $@

# Libraries that run once: sanitizers would only make them slow to compile.
plain := common/tools/lab/workspace/test_main.cpp common/tools/demo/app.cpp common/tools/trace/src/json_format.cpp
$(call objectsOf,$(plain)): build/objects/%.o: % .eddy/flags
	@mkdir -p $(@D) && $(compile) -O0 -g1 -fno-sanitize=all -MMD -MP -c $< -o $@

build/objects/common/tools/trace/src/page_format.cpp.o: $(wildcard common/tools/trace/page/*)

coach :=  $(wildcard common/tools/lab/core/*.cpp common/tools/lab/coach/*.cpp common/tools/process/*.cpp) \
	common/src/errors.cpp common/src/file_descriptor.cpp
build/coach: $(coach:%=build/coach-objects/%.o)
	@$(CXX) $^ -no-pie -o $@ && rm -r build/coach-objects
build/coach-objects/%.o: %
	@echo "  compiling $<"
	@mkdir -p $(@D) && $(compile) -O0 -g0 -fno-sanitize=all -c $< -o $@

# For the grader, in a folder of its own. BENCH is a finished build, and ends with a slash.
# These have no prerequisites, since a learner's build must not write there.
graded-objects:
	@set -e; for file in $(SOURCES); do \
		$(if $(project),$(CXX) $(server_flags),$(compile) -include $(prelude)) \
			-g1 -c "$$file" -o "$$(echo "$$file" | tr ./ __).o"; done

graded-program:
	@$(link) $(wildcard *.o) $(addprefix $(BENCH),$(call objectsOf,$(BUILT))) \
		$(if $(project),,$(wraps)) $(libraries) -o $(PROGRAM)

ifndef BENCH
# A precompiled header suits only the compiler that made it, and Clang's only the place too.
$(shell { pwd -P && $(CXX) --version; } | cmp -s - $(made_by) || rm -rf build/objects)
-include $(prelude).d $(patsubst %.o,%.d,$(call objectsOf,$(library) $(subjects) $(sealed) $(harness) \
	$(tests) $(catchers) $(demo) $(server) $(server_library)))
endif
