; A cash ledger in 16-digit packed decimal, with the D flag set for the whole
; round. Each entry converts a random price and quantity from binary, multiplies
; them, credits or debits the balance, divides the amount by the number of
; payers, and takes some time off a countdown clock.
;
; sim65 2.19 gets the carry of a decimal SBC wrong, and differences from 80 up.
; So long numbers are subtracted by adding the nines' complement, and the clock,
; which does use SBC, reads its borrow from the result.

        .import   rand, mix, finish
        .export   _round, _expected

WIDTH   = 8                     ; bytes in a number, least significant first
ENTRIES = 24

        .zeropage
balance:  .res WIDTH
amount:   .res WIDTH
rest:     .res WIDTH
operand:  .res WIDTH
negated:  .res WIDTH            ; the nines' complement of operand
trial:    .res WIDTH
quantity: .res 3
binary:   .res 3
clock:    .res 3                ; frames, seconds, minutes
digits:   .res 1
times:    .res 1
entries:  .res 1

        .code
_round: sed
        ldx #balance
        jsr clear
        lda #$59
        sta clock
        sta clock+1
        sta clock+2
        lda #ENTRIES
        sta entries

@entry: ldy #2
        jsr random_operand
        ldx #2
@keep:  lda operand,x
        sta quantity,x
        dex
        bpl @keep
        ldy #3
        jsr random_operand
        jsr multiply

        ldx #WIDTH - 1
@post:  lda amount,x
        sta operand,x
        dex
        bpl @post
        ldx #balance
        jsr random
        bmi @debit
        jsr add
        jmp @share
@debit: jsr subtract

@share: ldy #2
        jsr random_operand
        lda operand             ; never zero payers
        ora #1
        sta operand
        jsr divide
        jsr count_down

        ldx #amount
        jsr report
        ldx #rest
        jsr report
        ldx #balance
        jsr report
        dec entries
        bne @entry

        cld
        jmp finish

; The frame's routines need binary mode.
random: php
        cld
        jsr rand
        plp
        ora #0
        rts

fold:   php
        cld
        jsr mix
        plp
        rts

; Folds the number at X into the checksum.
report: ldy #WIDTH
@byte:  lda 0,x
        jsr fold
        inx
        dey
        bne @byte
        rts

; Clears the number at X.
clear:  lda #0
        ldy #WIDTH
@byte:  sta 0,x
        inx
        dey
        bne @byte
        rts

; operand = Y random bytes, converted by doubling in decimal.
random_operand:
        lda #0
        sta binary+2
        ldx #0
@draw:  jsr random
        sta binary,x
        inx
        dey
        bne @draw
        ldx #operand
        jsr clear
        ldy #24
@bit:   asl binary
        rol binary+1
        rol binary+2
        .repeat 4, place
        lda operand+place
        adc operand+place
        sta operand+place
        .endrepeat
        dey
        bne @bit
        rts

; Adds operand to the number at X.
add:    ldy #0
        clc
@byte:  lda 0,x
        adc operand,y
        sta 0,x
        php
        inx
        iny
        cpy #WIDTH
        beq @done
        plp
        jmp @byte
@done:  plp
        rts

; Subtracts operand from the number at X; a debt is in ten's complement.
subtract:
        jsr negate
        sec
        .repeat WIDTH, place
        lda place,x
        adc negated+place
        sta place,x
        .endrepeat
        rts

negate: php
        cld
        ldy #WIDTH - 1
        sec
@byte:  lda #$99
        sbc operand,y
        sta negated,y
        dey
        bpl @byte
        plp
        rts

.macro  SHIFT_LEFT number, size
        .repeat size, place
        rol number+place
        .endrepeat
.endmacro

; amount = operand * quantity, a digit of quantity at a time.
multiply:
        ldx #amount
        jsr clear
        lda #6
        sta digits
@digit: lda #0
        ldy #4
@shift: clc
        SHIFT_LEFT amount, WIDTH
        SHIFT_LEFT quantity, 3
        rol a
        dey
        bne @shift
        sta times
        tay
        beq @next
@again: ldx #amount
        jsr add
        dec times
        bne @again
@next:  dec digits
        bne @digit
        rts

; amount = amount / operand, and rest = the remainder, by long division.
divide: jsr negate
        ldx #rest
        jsr clear
        lda #2 * WIDTH
        sta digits
@digit: ldy #4
@shift: clc
        SHIFT_LEFT amount, WIDTH
        SHIFT_LEFT rest, WIDTH
        dey
        bne @shift
@try:   ldx #0
        ldy #WIDTH
        sec
@byte:  lda rest,x
        adc negated,x
        sta trial,x
        inx
        dey
        bne @byte
        bcc @next
@take:  lda trial-1,x
        sta rest-1,x
        dex
        bne @take
        inc amount
        bne @try
@next:  dec digits
        bne @digit
        rts

; Takes up to 37 off each base-60 field of the clock, 32 times.
count_down:
        lda #32
        sta times
@lap:   ldx #0
        ldy #3
        sec
@field: php
        jsr random
        and #$37
        sta trial
        plp
        lda clock,x
        sbc trial
        sta clock,x
        lda #$59
        cmp clock,x
        bcs @next
        lda clock,x             ; 62 to 99 stand for 22 to 59
        sec
        sbc #$40
        sta clock,x
        clc
@next:  inx
        dey
        bne @field
        dec times
        bne @lap
        ldx #2
@show:  lda clock,x
        jsr fold
        dex
        bpl @show
        rts

        .rodata
_expected:
        .word $AF5D, $C242, $49B3, $8A73, $AC12, $022B, $B082, $19B5
        .word $B8E7, $EF90, $59C2, $BB96, $5158, $3647, $C5A6, $CB5E
