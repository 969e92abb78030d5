; A C64 program asks for the player's name and says hello, through the KERNAL.

CHROUT   = $FFD2                ; prints the character in A; keeps A, X and Y
GETIN    = $FFE4                ; the next key in A, or 0 with Z set; changes X and Y
BORDER   = $D020
RETURN   = 13
GREEN    = 5
NAME_MAX = 8

        .zeropage
length: .res 1

        .bss
name:   .res NAME_MAX

        .rodata
; "Hello, " in PETSCII, whose lower-case letters are where ASCII has its capitals.
hello:  .byte 'H' | $80, "ELLO, ", 0

        .code
; Reads keys into `name` until RETURN, and their number into `length`. Keys that do not fit are dropped.
.proc read_name
        lda #0
        sta length
next:   jsr GETIN
        beq next
        cmp #RETURN
        beq done
        ldx length
        cpx #NAME_MAX
        bcs next
        sta name,x
        inc length
        bne next                ; always
done:   rts
.endproc

; Turns the border green and prints "Hello, NAME!" on a line of its own. Keeps Y.
.proc greet
        lda #GREEN
        sta BORDER
        ldx #0
text:   lda hello,x
        beq who
        jsr CHROUT
        inx
        bne text                ; always
who:    ldx #0
letter: cpx length
        beq done
        lda name,x
        jsr CHROUT
        inx
        bne letter              ; always
done:   lda #'!'
        jsr CHROUT
        lda #RETURN
        jmp CHROUT              ; its RTS returns to our caller
.endproc
