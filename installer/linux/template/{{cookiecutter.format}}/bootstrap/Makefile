# Links Debian's static Python into the launcher, which is then the whole interpreter.
CONFIG := /usr/bin/python3-config
STATIC_PYTHON := $(filter-out %-pic.a,$(wildcard $(shell $(CONFIG) --configdir)/libpython*.a))
LAUNCHER := ../{{ cookiecutter.app_name }}-{{ cookiecutter.version }}/usr/bin/sidekin

.PHONY: install
install: $(LAUNCHER)

# -rdynamic lets extension modules find Python's functions in it.
$(LAUNCHER): launcher.c
	mkdir -p $(@D)
	$(CC) -O2 -Wall -Werror -fstack-protector-strong $$($(CONFIG) --includes) $< -o $@ \
		-no-pie -rdynamic -Wl,-z,relro $(STATIC_PYTHON) -lexpat -lz -lm
