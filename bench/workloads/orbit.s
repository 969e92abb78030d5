; Software floating point in the manner of the 8-bit BASICs: it follows a moon
; round a planet, with a square root by Newton's method at every step.
;
; A number is four bytes: an exponent in excess 128 (0 for zero), then a 24-bit
; mantissa from 0.5 up, high byte first, with the sign in place of its top bit.
; Results are cut, not rounded. The orbits stay far from overflow and underflow,
; so neither is checked.

        .import   rand, mix, finish
        .export   _round, _expected

STEPS        = 56
NEWTON_STEPS = 4

.struct Unpacked
        exponent .byte
        high     .byte
        middle   .byte
        low      .byte
        sign     .byte          ; in bit 7
.endstruct

EXPONENT = Unpacked::exponent
HIGH     = Unpacked::high
MIDDLE   = Unpacked::middle
LOW      = Unpacked::low
SIGN     = Unpacked::sign

        .zeropage
acc:    .tag Unpacked
arg:    .tag Unpacked
result: .res 3
guard:  .res 1
number: .res 2
steps:  .res 1
tries:  .res 1

        .bss
moon:
pos_x:  .res 4
pos_y:  .res 4
vel_x:  .res 4
vel_y:  .res 4
MOON_SIZE = * - moon
square: .res 4
root:   .res 4
pull:   .res 4

.macro  FLOAT operation, variable
        lda #<variable
        ldy #>variable
        jsr operation
.endmacro

        .code
_round: ldx #MOON_SIZE - 1
@start: jsr rand
        and start_noise,x
        ora start,x
        sta moon,x
        dex
        bpl @start
        lda #STEPS
        sta steps

@step:  FLOAT load, pos_x
        FLOAT times, pos_x
        FLOAT store, square
        FLOAT load, pos_y
        FLOAT times, pos_y
        FLOAT plus, square
        jsr square_root
        FLOAT times, square
        FLOAT into, gravity
        FLOAT store, pull

        .repeat 2, axis
        FLOAT load, (pos_x + 4 * axis)
        FLOAT times, pull
        FLOAT plus, (vel_x + 4 * axis)
        FLOAT store, (vel_x + 4 * axis)
        FLOAT times, tick
        FLOAT plus, (pos_x + 4 * axis)
        FLOAT store, (pos_x + 4 * axis)
        .endrepeat

        ldx #0
@fold:  lda moon,x
        jsr mix
        inx
        cpx #MOON_SIZE
        bne @fold
        dec steps
        beq @done
        jmp @step
@done:  jmp finish

; acc = its square root. Leaves the old value in square.
square_root:
        FLOAT store, square
        lda acc+EXPONENT        ; the first guess halves the exponent
        lsr a
        adc #64
        sta acc+EXPONENT
        lda #NEWTON_STEPS
        sta tries
@again: FLOAT store, root
        FLOAT into, square
        FLOAT plus, root
        dec acc+EXPONENT
        dec tries
        bne @again
        rts

; arg = the number at A (low) and Y (high). Z is set if it is zero.
unpack: sta number
        sty number+1
        ldy #3
        lda (number),y
        sta arg+LOW
        dey
        lda (number),y
        sta arg+MIDDLE
        dey
        lda (number),y
        sta arg+SIGN
        ora #$80
        sta arg+HIGH
        dey
        lda (number),y
        sta arg+EXPONENT
        rts

load:   jsr unpack
take_arg:
        ldx #SIGN
@byte:  lda arg,x
        sta acc,x
        dex
        bpl @byte
        rts

store:  sta number
        sty number+1
        ldy #3
        lda acc+LOW
        sta (number),y
        dey
        lda acc+MIDDLE
        sta (number),y
        dey
        lda acc+SIGN
        ora #$7F
        and acc+HIGH
        sta (number),y
        dey
        lda acc+EXPONENT
        sta (number),y
return: rts

; acc = acc + number
plus:   jsr unpack
        beq return
        lda acc+EXPONENT
        beq take_arg
        cmp arg+EXPONENT
        bcs @align
        ldx #SIGN
@swap:  lda acc,x
        ldy arg,x
        sta arg,x
        sty acc,x
        dex
        bpl @swap
@align: sec
        lda acc+EXPONENT
        sbc arg+EXPONENT
        cmp #24
        bcs return
@bytes: cmp #8
        bcc @bits
        sbc #8
        ldx arg+MIDDLE
        stx arg+LOW
        ldx arg+HIGH
        stx arg+MIDDLE
        ldx #0
        stx arg+HIGH
        beq @bytes
@bits:  tax
        beq @signs
@bit:   lsr arg+HIGH
        ror arg+MIDDLE
        ror arg+LOW
        dex
        bne @bit
@signs: lda acc+SIGN
        eor arg+SIGN
        bmi difference
        clc
        .repeat 3, place
        lda acc+LOW-place
        adc arg+LOW-place
        sta acc+LOW-place
        .endrepeat
        bcc @done
        ror acc+HIGH
        ror acc+MIDDLE
        ror acc+LOW
        inc acc+EXPONENT
@done:  rts

difference:
        lda #0
        sta guard
        sec
        .repeat 3, place
        lda acc+LOW-place
        sbc arg+LOW-place
        sta acc+LOW-place
        .endrepeat
        bcs normalise
        lda arg+SIGN
        sta acc+SIGN
        ldx #2
        sec
@minus: lda #0
        sbc acc+HIGH,x
        sta acc+HIGH,x
        dex
        bpl @minus

normalise:
        lda acc+HIGH
        bmi @done
        ora acc+MIDDLE
        ora acc+LOW
        beq zero
@shift: dec acc+EXPONENT
        asl guard
        rol acc+LOW
        rol acc+MIDDLE
        rol acc+HIGH
        bpl @shift
@done:  rts

zero:   ldx #SIGN
        lda #0
@byte:  sta acc,x
        dex
        bpl @byte
        rts

; acc = acc * number
times:  jsr unpack
        beq zero
        lda acc+EXPONENT
        beq zero
        clc
        adc arg+EXPONENT
        eor #$80
        sta acc+EXPONENT
        lda #0
        sta result
        sta result+1
        sta result+2
        lda acc+LOW
        jsr times_byte
        lda acc+MIDDLE
        jsr times_byte
        lda acc+HIGH
        jsr times_byte

take_result:
        lda acc+SIGN
        eor arg+SIGN
        sta acc+SIGN
        .repeat 3, place
        lda result+place
        sta acc+HIGH+place
        .endrepeat
        jmp normalise

; A marker bit above the multiplier in A counts the eight steps.
times_byte:
        lsr a
        ora #$80
@bit:   tay
        bcc @shift
        clc
        .repeat 3, place
        lda result+2-place
        adc arg+LOW-place
        sta result+2-place
        .endrepeat
@shift: ror result
        ror result+1
        ror result+2
        ror guard
        tya
        lsr a
        bne @bit
        rts

; acc = number / acc; neither is zero. One more quotient bit goes to the guard.
into:   jsr unpack
        sec
        sbc acc+EXPONENT
        clc
        adc #$81
        sta acc+EXPONENT
        ldx #25
@test:  ldy arg+HIGH
        cpy acc+HIGH
        bne @known
        ldy arg+MIDDLE
        cpy acc+MIDDLE
        bne @known
        ldy arg+LOW
        cpy acc+LOW
@known: bcc @digit
@fits:  .repeat 3, place
        lda arg+LOW-place
        sbc acc+LOW-place
        sta arg+LOW-place
        .endrepeat
        sec
@digit: dex
        beq @last
        rol result+2
        rol result+1
        rol result
        asl arg+LOW
        rol arg+MIDDLE
        rol arg+HIGH
        bcs @fits
        bcc @test
@last:  ror guard
        jmp take_result

        .rodata
tick:    .byte $7D, $00, $00, $00       ; 1/16
gravity: .byte $7D, $80, $00, $00       ; -1/16

; About (1, 0.1), moving at about (-0.1, 1).
start:       .byte $81, $00, $00, $00,  $7D, $00, $00, $00,  $7D, $80, $00, $00,  $80, $60, $00, $00
start_noise: .byte $00, $1F, $FF, $FF,  $00, $FF, $FF, $FF,  $00, $7F, $FF, $FF,  $00, $1F, $FF, $FF
_expected:
        .word $FC0C, $EF23, $FF0E, $066C, $50DC, $556F, $5FB9, $47BB
        .word $4B28, $15DC, $096B, $D879, $1CE3, $55DE, $3FC0, $4753
