# Builds NAME.s with NAME.cfg into build/, where NAME is set by the Makefile that includes this file.
TEST65 ?= test65
PROGRAM = build/$(NAME).bin
.DEFAULT_GOAL = test
.PHONY: test

$(PROGRAM): $(NAME).s $(NAME).cfg
	@mkdir -p build
	ca65 -g -o build/$(NAME).o $(NAME).s
	ld65 -C $(NAME).cfg --dbgfile build/$(NAME).dbg -o $@ build/$(NAME).o
