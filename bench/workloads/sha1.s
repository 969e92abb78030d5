; SHA-1 of a random message of 200 + 3 * variant bytes, which pads to four blocks.
; Words are big-endian; the schedule is four arrays, one for each byte of a word.

        .import   rand, mix, finish
        .export   _round, _expected

STEPS = 80

message  = $2000
schedule = $2100

        .zeropage
va:     .res 4
vb:     .res 4
vc:     .res 4
vd:     .res 4
ve:     .res 4
total:  .res 4
word:   .res 4
hash:   .res 20
length: .res 1
offset: .res 1

.macro  rol32 at
        lda at
        asl a
        rol at+3
        rol at+2
        rol at+1
        rol at
.endmacro

.macro  ror32 at
        lda at+3
        lsr a
        ror at
        ror at+1
        ror at+2
        ror at+3
.endmacro

.macro  add_to_total from
        clc
        .repeat 4, i
        lda total+3-i
        adc from+3-i
        sta total+3-i
        .endrepeat
.endmacro

        .code
_round: sta length
        asl a
        adc length
        adc #200
        sta length
        ldx #0
@fill:  jsr rand
        sta message,x
        inx
        cpx length
        bne @fill
        lda #$80
@pad:   sta message,x
        lda #0
        inx
        bne @pad
        lda length
        .repeat 3               ; the length in bits
        asl a
        rol message+254
        .endrepeat
        sta message+255

        stx offset
        ldx #19
@init:  lda initial,x
        sta hash,x
        dex
        bpl @init
@block: jsr expand
        jsr compress
        lda offset
        bne @block

        ldx #0
@out:   lda hash,x
        jsr mix
        inx
        cpx #20
        bne @out
        jmp finish

expand: ldy offset
        ldx #0
@copy:  .repeat 4, i
        lda message,y
        sta schedule + i * STEPS,x
        iny
        .endrepeat
        inx
        cpx #16
        bne @copy
        sty offset
@stir:  .repeat 4, i
        lda schedule + i * STEPS - 3,x
        eor schedule + i * STEPS - 8,x
        eor schedule + i * STEPS - 14,x
        eor schedule + i * STEPS - 16,x
        sta word+i
        .endrepeat
        rol32 word
        .repeat 4, i
        lda word+i
        sta schedule + i * STEPS,x
        .endrepeat
        inx
        cpx #STEPS
        bne @stir
        rts

compress:
        ldx #19
@load:  lda hash,x
        sta va,x
        dex
        bpl @load

        ldy #0
@first: jsr choose
        jsr step
        cpy #20
        bne @first
@second:
        ldx #4
        jsr parity
        jsr step
        cpy #40
        bne @second
@third: jsr majority
        jsr step
        cpy #60
        bne @third
@fourth:
        ldx #12
        jsr parity
        jsr step
        cpy #STEPS
        bne @fourth

        ldx #19
@word:  ldy #4
        clc
@byte:  lda hash,x
        adc va,x
        sta hash,x
        dex
        dey
        bne @byte
        txa
        bpl @word
        rts

; These three set total to a function of b, c and d, plus the stage's constant.
choose: clc
        ldx #3
@byte:  lda vc,x
        eor vd,x
        and vb,x
        eor vd,x
        adc constants,x
        sta total,x
        dex
        bpl @byte
        rts

; X is the offset of the constant.
parity: clc
        .repeat 4, i
        lda vb+3-i
        eor vc+3-i
        eor vd+3-i
        adc constants+3-i,x
        sta total+3-i
        .endrepeat
        rts

majority:
        clc
        ldx #3
@byte:  lda vb,x
        and vc,x
        sta word
        lda vb,x
        ora vc,x
        and vd,x
        ora word
        adc constants+8,x
        sta total,x
        dex
        bpl @byte
        rts

; Finishes step Y and counts it.
step:   add_to_total ve
        clc
        .repeat 4, i
        lda total+3-i
        adc schedule + (3 - i) * STEPS,y
        sta total+3-i
        .endrepeat
        .repeat 4, i            ; left by 5 is left by 8, then right by 3
        lda va + (i + 1) .mod 4
        sta word+i
        .endrepeat
        ldx #3
@right: ror32 word
        dex
        bne @right
        add_to_total word

        ldx #15
@shift: lda va,x
        sta vb,x
        dex
        bpl @shift
        ror32 vc
        ror32 vc
        .repeat 4, i
        lda total+i
        sta va+i
        .endrepeat
        iny
        rts

        .rodata
initial:
        .dbyt $6745, $2301, $EFCD, $AB89, $98BA, $DCFE, $1032, $5476, $C3D2, $E1F0
constants:
        .dbyt $5A82, $7999, $6ED9, $EBA1, $8F1B, $BCDC, $CA62, $C1D6
_expected:
        .word $1E3E, $8A68, $3BAD, $F6CE, $1E2C, $88B3, $E66A, $C59E
        .word $3B34, $C5B8, $692F, $BDD3, $BDF0, $9444, $DEF4, $C1DE
