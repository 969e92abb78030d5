; The direction of a vector, as a game aims a shot: fold it into one octant, divide, look the angle up, and unfold.

.zeropage
delta_x:        .res 2
delta_y:        .res 2
octant:         .res 1

.code

; A = the angle of the signed vector (delta_x, delta_y), in 256ths of a turn. That of (0, 0) is 0. Destroys the vector.
atan2:
        lda #0
        sta octant
        ldx #delta_x
        jsr magnitude
        ldx #delta_y
        jsr magnitude
        lda delta_x
        cmp delta_y
        lda delta_x+1
        sbc delta_y+1
        bcs @shallow
        lda delta_x
        ldy delta_y
        sty delta_x
        sta delta_y
        lda delta_x+1
        ldy delta_y+1
        sty delta_x+1
        sta delta_y+1
@shallow:
        rol octant
        lda delta_x
        ora delta_x+1
        beq @done
        jsr slope
        tay
        ldx octant
        lda arctangent,y
        eor mirror,x
        clc
        adc base,x
@done:
        rts

; Makes the word at X positive, and shifts its sign into octant.
magnitude:
        lda 1,x
        asl a
        rol octant
        lda 1,x
        bpl @done
        sec
        lda #0
        sbc 0,x
        sta 0,x
        lda #0
        sbc 1,x
        sta 1,x
@done:
        rts

; A = 32 * delta_y / delta_x, where delta_y <= delta_x.
slope:
        lda #0
        ldx #6
@bit:
        pha
        sec
        lda delta_y
        sbc delta_x
        tay
        lda delta_y+1
        sbc delta_x+1
        bcc @shift
        sty delta_y
        sta delta_y+1
@shift:
        pla
        rol a
        asl delta_y
        rol delta_y+1
        dex
        bne @bit
        rts

.rodata
; round(atan(i / 32) * 128 / pi)
arctangent:
        .byte 0, 1, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 15, 16, 17, 18, 19
        .byte 20, 21, 22, 23, 24, 25, 25, 26, 27, 28, 29, 29, 30, 31, 31, 32
; By octant: bit 2 is x < 0, bit 1 is y < 0, and bit 0 is |x| >= |y|. A mirrored base has the 1 that completes the negation.
mirror:
        .byte $ff, $00, $00, $ff, $00, $ff, $ff, $00
base:
        .byte 65, 0, 192, 1, 64, 129, 193, 128

.segment "LOADADDR"
        .word $1000
