# How a lab is built, in a workspace and by the grader alike.

# It sets: tasks, the files that the learner writes; library and tests, the given sources in a few
# large units; and demo, the demo's own sources.
include .eddy/sources.mk

.DELETE_ON_ERROR:
.PHONY: graded

objectsOf = $(1:%=build/objects/%.o)
prelude := build/objects/prelude.hpp
made_by := build/objects/made-by
compile = $(CXX) @.eddy/flags
link = $(CXX) -fsanitize=address,undefined -pthread -no-pie

# common/tools/testing/wrapped_calls.cpp stands in for these calls.
wraps := $(patsubst __wrap_%,-Xlinker --wrap=%,$(sort \
	$(shell grep -o '__wrap_[A-Za-z0-9_]*' common/tools/testing/wrapped_calls.cpp)))

build/lab-tests: $(call objectsOf,$(tests) $(library) $(tasks))
	@$(link) $^ $(wraps) -o $@

build/demo: $(call objectsOf,$(demo) $(library) $(tasks))
	$(if $(demo),,$(error This lab has no demo))
	@$(link) $^ -o $@

$(prelude).gch:
	@echo "Building the given code. This happens once, and takes about a minute."
	@mkdir -p $(@D) && echo '#include "lab/workspace/prelude.hpp"' > $(prelude)
	@{ pwd -P && $(CXX) --version; } > $(made_by)
	@$(compile) -MMD -MP -MF $(prelude).d -MT $@ -x c++-header $(prelude) -o $@

build/objects/%.o: % .eddy/flags $(prelude).gch
	@echo "  compiling $<"
	@mkdir -p $(@D) && $(compile) -include $(prelude) -MMD -MP -c $< -o $@
$(prelude).gch: .eddy/flags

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

# For the grader: the tests, with the files REPLACED taken from the folder FROM and built there.
# It has no prerequisites, since a learner's build must not write here.
graded:
	@set -e; for file in $(REPLACED); do \
		$(compile) -include $(prelude) -iquote $$(dirname $$file) -ffile-prefix-map="$$FROM"/= \
			-c "$$FROM/$$file" -o "$$FROM/$$(basename $$file).o"; done
	@$(link) $(call objectsOf,$(tests) $(library) $(filter-out $(REPLACED),$(tasks))) \
		"$$FROM"/*.o $(wraps) -o "$$FROM/lab-tests"

ifneq ($(MAKECMDGOALS),graded)
# A precompiled header suits only the compiler that made it, and Clang's only the place too.
$(shell { pwd -P && $(CXX) --version; } | cmp -s - $(made_by) || rm -rf build/objects)
-include $(prelude).d $(patsubst %.o,%.d,$(call objectsOf,$(tests) $(library) $(tasks) $(demo)))
endif
