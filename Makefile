# The front door. CMake does the building; `make help` lists the targets.

BUILD ?= build
DATA ?= $(or $(NOMP_DATA),datasets)
JOBS ?= $(shell nproc)
# FETCH= keeps the paper's targets from downloading. FLAGS go to `nomp run`, such as FLAGS='--slurm'.
FETCH ?= --fetch
FLAGS ?=
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 60
MAMBA ?= micromamba
ENVIRONMENT ?= $(abspath $(BUILD))/conda/environment
# The wheel is for this Python.
PYTHON ?= /usr/bin/python3

NOMP = $(BUILD)/nomp
TOOLS = $(abspath $(BUILD))/tools/bin
RUFF = $(TOOLS)/ruff
# An environment with the wheel, and only what its tests need besides.
TRIAL = $(abspath $(BUILD))/trial/bin
INSTALL = @scripts/install-packages
BUILD_PACKAGES = g++ cmake ninja-build pkg-config libeigen3-dev liblinear-dev libopenblas-pthread-dev libtbb-dev \
  libfmt-dev libtomlplusplus-dev libhwy-dev libcli11-dev libcurl4-openssl-dev libarchive-dev libssl-dev libpng-dev \
  libvips-dev libjpeg-dev libtiff-dev libicu-dev coinor-libclp-dev libdsdp-dev libxxhash-dev opencl-c-headers zlib1g-dev \
  ca-certificates doctest-dev libcpp-httplib-dev gnuplot-nox fonts-dejavu-core dataset-fashion-mnist
TEST_PACKAGES = ocl-icd-libopencl1 pocl-opencl-icd python3-numpy python3-scipy python3-pil python3-pandas python3-sklearn \
  python3-tifffile python3-jsonschema texlive-latex-recommended chromium chromium-driver python3-selenium
PYTHON_PACKAGES = python3-dev python3-venv
DEB_PACKAGES = dpkg-dev file
CLANG_PACKAGES = clang-19 libclang-rt-19-dev llvm-19
SANITIZED = --no-print-directory BUILD=$(BUILD)/sanitize CMAKE_FLAGS='-DCMAKE_CXX_COMPILER=clang++-19 -DNOMP_SANITIZE=ON'

# In the order that shares the most work, and puts the cheapest first.
PAPER = theorem1 figure2 table2 table4 figure5 exact table6 table5 table3 figure4 table7
specs = $(patsubst %,experiments/paper/%.toml,$(1))
# Small runs need only the first images of each class, so a folder with a sample does as well as the full sets.
SAMPLES ?= $(DATA)

.PHONY: all setup configure demo docs test-docs install deb wheel trial test test-python test-scikit-learn test-install test-slurm test-conda test-arm test-oclgrind sanitize fuzz regress check-paper pin reproduce \
  reproduce-quick $(PAPER) table7-labelled readings dictionaries beyond search robustness check-results bench bench-gpu pack-gpu lint format clean help

all: configure ## Build build/nomp
	@cmake --build $(BUILD) -j $(JOBS) --target nomp_program

setup: ## Install the packages that building needs, for Python too
	$(INSTALL) $(BUILD_PACKAGES) $(PYTHON_PACKAGES)

configure:
	$(INSTALL) $(BUILD_PACKAGES)
	@test -f $(BUILD)/build.ninja -a -z '$(CMAKE_FLAGS)' || cmake -S . -B $(BUILD) -G Ninja --log-level=NOTICE $(CMAKE_FLAGS)

demo: all ## Three encoders on Fashion-MNIST, offline on Debian
	@$(NOMP) run experiments/demo.toml --data '$(DATA)' $(FETCH) $(FLAGS)

install: all ## Install under PREFIX
	cmake --install $(BUILD) --prefix '$(patsubst ~/%,$(HOME)/%,$(PREFIX))'

deb: all ## A Debian package, into build/
	$(INSTALL) $(DEB_PACKAGES)
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

# Debian 12 has none of these, or old ones.
$(RUFF): Makefile
	$(INSTALL) $(PYTHON_PACKAGES)
	$(PYTHON) -m venv --clear $(BUILD)/tools
	$(TOOLS)/pip install --quiet ruff==0.14.0 nanobind==3.1.0 scikit-build-core==1.2.1 auditwheel==6.8.2 patchelf \
	  mkdocs==1.6.1 mkdocs-material==9.8.3 mkdocstrings-python==2.0.12
	@# auditwheel counts on every Linux to have these, but servers and containers often do not.
	@sed -i -E 's/"lib(glib-2.0|gobject-2.0)\.so\.[0-9]"/"libc.so.6"/g' \
	  $(BUILD)/tools/lib/*/site-packages/auditwheel/policy/manylinux-policy.json

wheel: setup $(RUFF) ## A Python wheel with the libraries that it needs and their licences, into build/dist/
	@rm -rf $(BUILD)/dist $(BUILD)/wheel/*.whl
	CMAKE_ARGS='$(CMAKE_FLAGS)' CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(TOOLS)/pip wheel --quiet --no-deps \
	  --no-build-isolation --config-settings build-dir=$(BUILD)/wheel --wheel-dir $(BUILD)/wheel .
	PATH=$(TOOLS):$$PATH python lib/python/bundle.py $(BUILD)/wheel/*.whl $(BUILD)/dist 2>$(BUILD)/wheel/repair.log || \
	  { cat $(BUILD)/wheel/repair.log; false; }
	@ls $(BUILD)/dist/*.whl

trial: wheel
	@$(PYTHON) -m venv $(BUILD)/trial
	@$(TRIAL)/pip install --quiet --force-reinstall --no-deps $(BUILD)/dist/*.whl
	@$(TRIAL)/pip install --quiet $(BUILD)/dist/*.whl pytest matplotlib tifffile mypy==2.5.0

test-python: trial ## The Python package's tests and examples, from the installed wheel
	$(TRIAL)/python -B -m pytest --quiet tests/python

test-scikit-learn: trial ## scikit-learn's own tests of dictionary learning and OMP, run on the wheel
	PYTHONPATH=tests/scikit_learn $(TRIAL)/python -B -m pytest --quiet -p on_nomp \
	  --pyargs sklearn.decomposition.tests.test_dict_learning sklearn.linear_model.tests.test_omp

test: configure ## The test suite
	$(INSTALL) $(TEST_PACKAGES)
	@cmake --build $(BUILD) -j $(JOBS) --target nomp_tests
	$(BUILD)/nomp_tests

docs: $(RUFF) ## The manual as a site with search, into build/docs/site/. It fails on a broken link
	@PATH=$(TOOLS):$$PATH scripts/build-docs $(TOOLS)/mkdocs $(BUILD)/docs

test-docs: all ## Follow the tutorial, and check what it and the README show of the output
	@$(PYTHON) -B tests/docs/follow.py $(BUILD) docs/tutorial.md

test-install: all ## Use the installed program and the package, and build an outside project against the library
	$(INSTALL) $(DEB_PACKAGES) $(TEST_PACKAGES)
	@tests/install/run $(BUILD)

# A finding gets a status of its own, since some tests expect the program to exit with 1.
sanitize: ## The test suite under AddressSanitizer and UndefinedBehaviorSanitizer
	$(INSTALL) $(CLANG_PACKAGES)
	@ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 $(MAKE) $(SANITIZED) test

fuzz: ## Fuzz each of our own parsers for FUZZ_SECONDS, under both
	$(INSTALL) $(CLANG_PACKAGES)
	@$(MAKE) $(SANITIZED) configure
	@cmake --build $(BUILD)/sanitize -j $(JOBS) --target nomp_fuzzer
	@scripts/fuzz $(BUILD)/sanitize $(FUZZ_SECONDS)

test-slurm: configure ## The cluster tests, on a private Slurm that it starts and stops
	$(INSTALL) slurmctld slurmd slurm-client munge
	@cmake --build $(BUILD) -j $(JOBS) --target nomp_slurm_tests
	tests/slurm/with-slurm $(BUILD)/nomp_slurm_tests

test-conda: ## Build and test in a fresh environment from environment.yml, which needs no root
	@rm -rf $(BUILD)/conda
	$(MAMBA) create --yes --quiet --prefix $(ENVIRONMENT) --file environment.yml
	$(MAMBA) run --prefix $(ENVIRONMENT) make BUILD=$(BUILD)/conda/build test

test-arm: ## The kernels' tests on ARM's NEON, under qemu
	$(INSTALL) $(BUILD_PACKAGES) g++-aarch64-linux-gnu qemu-user
	tests/arm/run $(BUILD)/arm $(JOBS)

# Oclgrind reports its findings only in a log, and cannot run two kernels at once, so the tests get one core. They use the
# first device, which must not be a real GPU.
OCLGRIND = OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so taskset --cpu-list 0
test-oclgrind: configure ## The GPU's kernels under Oclgrind's checks for races and bounds
	$(INSTALL) oclgrind
	@cmake --build $(BUILD) -j $(JOBS) --target nomp_tests
	$(OCLGRIND) $(NOMP) devices | grep 'opencl:0 *Oclgrind'
	OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1 OCLGRIND_LOG=$(BUILD)/oclgrind.log \
	  $(OCLGRIND) $(BUILD)/nomp_tests -sf='*/device/*' -tc='device: *'
	@head -n 40 $(BUILD)/oclgrind.log && test ! -s $(BUILD)/oclgrind.log

regress: all ## Check the pinned values, from an empty cache
	@scripts/check-pins $(NOMP) '$(SAMPLES)' experiments/regression/*.toml --check $(FLAGS)
	@scripts/check-gate $(NOMP) '$(SAMPLES)' $(FLAGS)

check-paper: all ## Check the pins and claims of the paper's specs at their quick size, from an empty cache
	@scripts/check-pins $(NOMP) '$(SAMPLES)' $(call specs,$(PAPER)) --quick --check $(FLAGS)

pin: all ## Pin them anew, after a change that was meant to move them
	@scripts/check-pins $(NOMP) '$(SAMPLES)' experiments/regression/*.toml --pin $(FLAGS)
	@scripts/check-pins $(NOMP) '$(SAMPLES)' $(call specs,$(PAPER)) --quick --pin $(FLAGS)

# The cost first, then the run. The overview is rebuilt even if a cell failed.
define run_paper
	@$(NOMP) run $(1) --dry-run $(filter-out --check --floor --pin,$(FLAGS))
	@$(NOMP) run $(1) --skip-missing $(FLAGS); status=$$?; $(NOMP) report $(2) >/dev/null; exit $$status
endef

reproduce: all ## The whole paper at full size, into results/
	$(call run_paper,$(call specs,$(PAPER)) --data '$(DATA)' $(FETCH) --out results,results)

$(PAPER) table7-labelled: all ## One table or figure of it: make table4, make figure2
	$(call run_paper,$(call specs,$@) --data '$(DATA)' $(FETCH) --out results,results)

reproduce-quick: all ## The whole paper at a reduced size, into out/
	$(call run_paper,$(call specs,$(PAPER)) --quick --data '$(SAMPLES)' $(if $(filter $(DATA),$(SAMPLES)),$(FETCH)),out)

readings: all ## Other readings of the method, by cross-validation, into results/readings/
	$(call run_paper,experiments/readings/*.toml --data '$(DATA)' $(FETCH) --out results/readings,results)

dictionaries: all ## Other learners and encoders against the paper's, into results/dictionaries/
	$(call run_paper,experiments/dictionaries/*.toml --data '$(DATA)' $(FETCH) --out results/dictionaries,results)

beyond: export NOMP_CACHE_LIMIT ?= 40G
beyond: all ## Our own stacks, under a linear SVM and a kernel, into results/beyond*/
	$(call run_paper,experiments/beyond*.toml --data '$(DATA)' $(FETCH) --out results,results)

search: all ## What each of its ingredients adds, by cross-validation, into results/search/
	$(call run_paper,experiments/search/*.toml --data '$(DATA)' $(FETCH) --out results/search,results)

robustness: all ## The encoders on noisy, blurred and moved test images, into results/robustness/
	$(call run_paper,experiments/robustness/*.toml --data '$(DATA)' $(FETCH) --out results/robustness,results)

check-results: all ## Check that results/ and docs/settings.md are what this code makes of the records and specs
	@scripts/check-results $(NOMP)

bench: configure trial ## A table of speeds, or those of its ROWS that match. Needs CIFAR-10, and an idle machine
	@cmake --build $(BUILD) -j $(JOBS) --target nomp_program nomp_benchmarks
	@NOMP_DATA='$(SAMPLES)' NOMP_BUILD=$(BUILD) $(TRIAL)/python -B tests/benchmarks/bench.py '$(value ROWS)'

bench-gpu: configure ## A GPU's bits and speed, beside the CPU and PyTorch. Needs CIFAR-10
	@cmake --build $(BUILD) -j $(JOBS) --target nomp_gpu_benchmark
	NOMP_DATA='$(SAMPLES)' $(BUILD)/nomp_gpu_benchmark $(BUILD)/bench-gpu
	python3 -B tests/benchmarks/gpu_peer.py $(BUILD)/bench-gpu

pack-gpu: all ## That benchmark and the program with their libraries, for another machine, into build/
	$(INSTALL) xz-utils
	@cmake --build $(BUILD) -j $(JOBS) --target nomp_gpu_benchmark
	@scripts/pack $(BUILD)

lint: configure trial ## The formatter and the linters, on all code
	$(INSTALL) git clang-format-19 clang-22 clang-tidy-22 shellcheck
	@cmake --build $(BUILD) -j $(JOBS)
	@scripts/lint $(BUILD) $(JOBS)

format: $(RUFF) ## Format all code
	$(INSTALL) clang-format-19
	find lib experiments tests -name '*.h' -o -name '*.cc' -o -name '*.cl' | xargs clang-format-19 -i
	$(RUFF) format --quiet

clean: ## Remove the build. Data, cache and results stay
	rm -rf $(BUILD)

help:
	@sed -n 's/^\([^:[:space:]]*\):.*## /\1\t/p' Makefile | sed 's/^$$(PAPER)/tableN/' | expand -t 18
