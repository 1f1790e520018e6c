UV := .venv-uv/bin/uv --quiet --system-certs
BIN := .venv/bin
DBT_V2 := .venv-dbt-v2
LIBDUCKDB_VERSION := 1.5.1
export PATH := $(CURDIR)/$(BIN):$(PATH)
export DO_NOT_TRACK := 1
export PYTHONPATH := integration_tests

DEMO := --vars '{labelclock_cutoff: 2025-07-01}'
MAY_REPORT := --vars '{labelclock_cutoff: 2025-05-01, labelclock_publish: may}'
BENCH := $(BIN)/python -m benchmarks
SHAPES := half-positive long-chains wide-keys text-times own-clock
WITH_POSTGRES := $(BIN)/python tools/with_postgres.py

.PHONY: demo dashboard test lint test-postgres test-spark test-dbt-v2 bench bench-postgres bench-spark generated clean

demo: .venv/requirements.installed
	$(BIN)/dbt build --quiet --select +labelclock__published_reports $(MAY_REPORT)
	$(BIN)/dbt build $(DEMO)
	@$(BIN)/dbt show --quiet $(DEMO) --limit 50 --select labelclock_verdicts_by_version
	@$(BIN)/dbt show --quiet $(DEMO) --limit 50 --select labelclock_rows_by_status
	@$(BIN)/dbt show --quiet $(DEMO) --select labelclock_naive_and_usable_rate

dashboard: demo .venv/requirements-dashboard.installed
	$(BIN)/python dashboard --title 'labelclock demo (simulated data)'

test: lint chromium
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile $(if $(SLOW),--slow)

lint: .venv/requirements-dev.installed .venv/dashboard-test.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy dashboard/*.py examples/*/*.py
	LABELCLOCK_DUCKDB=:memory: $(BIN)/sqlfluff lint analyses models tests

test-postgres: .venv/requirements-dev.installed postgres-server
	$(WITH_POSTGRES) $(BIN)/pytest -q --engine=postgres $(if $(SLOW),--slow)

test-spark: .venv/requirements-spark.installed java
	$(BIN)/pytest -q --engine=spark $(if $(SLOW),--slow)

test-dbt-v2: .venv/requirements-dev.installed .venv/dashboard-test.installed $(DBT_V2)/adbc/duckdb.toml
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile --dbt=v2 $(if $(SLOW),--slow,-m dbt_v2)

bench: .venv/requirements-dev.installed
	$(BENCH) daily-build 10000000 --credit last
	$(BENCH) daily-build 50000000 --credit last --memory-limit 4GB --repeats 1
	$(BENCH) label-build 10000000
	$(BENCH) label-build 50000000 --credit last --memory-limit 4GB --repeats 1
	$(BENCH) clock-build 10000000 --credit linked
	$(BENCH) funnel-build 10000000 --credit linked
	$(BENCH) label-count 20000 --credit last
	$(BENCH) whole 10000000
	$(BENCH) main 50000000 --memory-limit 4GB --repeats 1
	$(BENCH) no-loaded-at 10000000 --credit last --repeats 1
	$(BENCH) 20-labels 10000000 --credit last --repeats 1
	$(BENCH) hot-key 200000 --memory-limit 2GB --repeats 1
	$(BENCH) hot-key 2000000 --memory-limit 2GB --repeats 1
	$(BENCH) training 10000000 --credit linked
	for shape in $(SHAPES); do $(BENCH) $$shape 10000000 --credit last --repeats 1 || exit; done
	$(BENCH) 50-labels 1000000 --credit last --repeats 1
	$(BENCH) many-loads 1000000 --credit last --repeats 1000
	$(BENCH) everything 1000 --credit last --repeats 1
	$(BENCH) everything 10000000 --credit last --repeats 1

bench-postgres: .venv/requirements-dev.installed postgres-server
	$(WITH_POSTGRES) $(BENCH) main 10000000 --engine postgres --credit last --repeats 1
	for shape in $(SHAPES); do $(WITH_POSTGRES) $(BENCH) $$shape 200000 --engine postgres --credit last --repeats 1 || exit; done
	$(WITH_POSTGRES) $(BENCH) 50-labels 20000 --engine postgres --credit last --repeats 1
	$(WITH_POSTGRES) $(BENCH) everything 1000 --engine postgres --credit last --repeats 1
	$(WITH_POSTGRES) $(BENCH) everything 200000 --engine postgres --credit last --repeats 1
	$(WITH_POSTGRES) $(BENCH) hot-key 20000 --engine postgres --credit last --repeats 1
	$(WITH_POSTGRES) $(BENCH) hot-key 200000 --engine postgres --credit last --repeats 1

bench-spark: .venv/requirements-spark.installed java
	$(BENCH) main 10000000 --engine spark --credit last
	$(BENCH) main 30000000 --engine spark --credit last
	for shape in $(SHAPES); do $(BENCH) $$shape 200000 --engine spark --credit last --repeats 1 || exit; done
	$(BENCH) 50-labels 20000 --engine spark --credit last --repeats 1
	$(BENCH) everything 200000 --engine spark --credit last --repeats 1
	$(BENCH) hot-key 200000 --engine spark --credit last --repeats 1
	$(BENCH) hot-key 2000000 --engine spark --credit last --repeats 1

generated: .venv/requirements-dev.installed
	$(BIN)/python tools/make_demo_seeds.py seeds
	$(BIN)/python tools/make_holidays.py macros/declarations/holidays
	$(BIN)/python tools/make_schema.py labelclock.schema.json

clean:
	rm -rf .venv .venv-uv $(DBT_V2) target logs demo.duckdb metastore_db spark-warehouse derby.log

# uv finds or fetches the Python of .python-version, and installs several times as fast as pip.
$(BIN)/python:
	python3 -m venv .venv-uv
	.venv-uv/bin/pip install --quiet uv==0.14.0
	$(UV) venv .venv

.venv/%.installed: $(wildcard requirements*.txt) | $(BIN)/python
	$(UV) pip install --compile-bytecode --python $(BIN)/python --requirements $*.txt
	@touch $@

.venv/dashboard-test.installed: dashboard/requirements-test.txt requirements-dashboard.txt | .venv/requirements-dev.installed
	$(UV) pip install --compile-bytecode --python $(BIN)/python --requirements $<
	@touch $@

# dbt v2 loads libduckdb as an ADBC driver, and finds it by this manifest.
$(DBT_V2)/adbc/duckdb.toml: requirements-dbt-v2.txt
	@command -v micromamba >/dev/null || { echo 'make test-dbt-v2 needs micromamba on PATH to install libduckdb.' >&2; exit 1; }
	python3 -m venv --clear $(DBT_V2)
	$(DBT_V2)/bin/pip install --quiet --only-binary :all: --requirement $<
	micromamba create --quiet --yes --prefix $(CURDIR)/$(DBT_V2)/libduckdb --channel conda-forge libduckdb=$(LIBDUCKDB_VERSION)
	mkdir $(@D)
	printf 'manifest_version = 1\nname = "DuckDB"\n[Driver]\nentrypoint = "duckdb_adbc_init"\nshared = "%s"\n' \
		"$(CURDIR)/$(DBT_V2)/libduckdb/lib/libduckdb.$(if $(filter Darwin,$(shell uname)),dylib,so)" >$@

.PHONY: postgres-server java chromium
postgres-server:
	@ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || command -v initdb >/dev/null || tools/apt_install postgresql

java:
	@command -v java >/dev/null || tools/apt_install default-jre-headless

chromium:
	@command -v "$${LABELCLOCK_CHROMIUM:-chromium}" >/dev/null || tools/apt_install chromium
