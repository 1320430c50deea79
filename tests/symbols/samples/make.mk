include dep.mk

CC ?= gcc
SOURCES := a.c \
	b.c
SOURCES += c.c

define banner
fake: target
endef

.PHONY: all clean
all clean: ; @true

build/%.o: %.c
	X=1 $(CC) -c $<

# a NOTE
run-tests: all
ifdef CI
	echo unreal: 1
endif
	./run HIT
