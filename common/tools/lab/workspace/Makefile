# Your commands. `make help` lists them, and README.md has your tasks.

JOBS ?= $(shell nproc | awk '{ print ($$1 > 4 ? 4 : $$1) }')
MAKEFLAGS += --no-print-directory
build = $(MAKE) -f common/tools/lab/workspace/build.mk -j $(JOBS)
tool = tool=$${EDDY_LAB:-$$(build/coach tool)} && "$$tool"

.PHONY: check hint solution run serve trace submit next update clean help coach lab

# The course's pages name a chapter with CH=. Here there is only one.
ifneq ($(filter-out $(shell sed -n 's/^lab := //p' .eddy/sources.mk),$(CH)),)
$(error This workspace has only its own lab. Run commands with CH=$(CH) in the course's folder)
endif

check: coach ## Build, and show how each task stands
	@$(build) everything || { echo "Next: mend the first error above."; exit 1; }
	@build/coach check

hint: coach ## The next hint for the current task, or for another: make hint TASK=name
	@build/coach hint "$$TASK"

solution: coach ## The reference for the current task, or for TASK=name
	@build/coach solution "$$TASK"

run: ## Play the chapter's demo on your code: make run ARGS=--help
	@$(build) build/demo >&2
	@build/demo $(ARGS)

serve: ## Run the chapter's server on your code, or your project: make serve ARGS='--port 7000'
	@$(build) $(firstword $(server)) >&2
	@exec $(server) $(ARGS)
server = $(if $(shell grep '^project :=' .eddy/sources.mk),build/server,build/demo serve)

trace: ## Play the demo, and make a timeline of it
	@$(build) build/demo >&2
	@build/demo --trace build/timeline.html $(ARGS) && echo "The timeline is $$PWD/build/timeline.html"

submit: coach ## Make the zip to hand in
	@build/coach submit

next: coach ## Make the next lab beside this one, on your own work or with BASE=reference; HANDOUT=folder follows your instructor's
	@$(tool) next . $${DIR:+"$$DIR"} --base "$${BASE:-own}"

update: coach ## Bring in a newer course's files, and keep all that you wrote; EDITION=1 stays on that edition
	@$(tool) update .

clean: ## Delete what has been compiled
	rm -rf build/objects build/lab-tests build/catch-tests build/demo build/server

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

lab:
	@echo "You are in this lab's workspace already. Read README.md, and run: make check"

# A new workspace comes with the coach built. A clone, or a copy on another machine, builds it.
coach:
	@build/coach ping-2 2>/dev/null || { rm -f build/coach && $(build) build/coach; }
