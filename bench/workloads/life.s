; Conway's Life on a 40x25 text screen with a dead border. Each generation is
; drawn on a second screen and copied back, and after every fourth the picture
; scrolls left to let in a random column.

        .import   rand, mix, finish
        .export   _round, _expected

COLUMNS     = 40
ROWS        = 25
GENERATIONS = 12
ALIVE       = '*'
DEAD        = ' '

screen = $2000
back   = $2400

        .zeropage
above:  .res 2
here:   .res 2
below:  .res 2
target: .res 2
row:    .res 1
left:   .res 1
living: .res 2

.macro  count pointer
        .local empty
        lda (pointer),y
        cmp #ALIVE
        bne empty
        inx
empty:
.endmacro

        .code
_round: jsr sow
        lda #GENERATIONS
        sta left
@next:  jsr breed
        jsr show
        lda living
        jsr mix
        lda living+1
        jsr mix
        dec left
        beq @sum
        lda left
        and #3
        bne @next
        jsr scroll
        jmp @next

@sum:   ldx #0
@row:   jsr point
        ldy #0
@cell:  lda (here),y
        jsr mix
        iny
        cpy #COLUMNS
        bne @cell
        inx
        cpx #ROWS
        bne @row
        jmp finish

; Points here at row X of the screen, and target at that of the second screen.
point:  lda row_low,x
        sta here
        sta target
        lda row_high,x
        sta here+1
        clc
        adc #>(back - screen)
        sta target+1
        rts

random_cell:
        jsr rand
        cmp #96
        lda #DEAD
        bcs @done
        lda #ALIVE
@done:  rts

sow:    ldx #ROWS - 1
@wipe:  jsr point
        ldy #COLUMNS - 1
        lda #DEAD
@blank: sta (here),y
        dey
        bpl @blank
        dex
        bpl @wipe
        ldx #ROWS - 2
@row:   jsr point
        ldy #COLUMNS - 2
@cell:  jsr random_cell
        sta (here),y
        dey
        bne @cell
        dex
        bne @row
        rts

breed:  ldx #0
        stx living
        stx living+1
        inx
@row:   stx row
        jsr point
        lda row_low-1,x
        sta above
        lda row_high-1,x
        sta above+1
        lda row_low+1,x
        sta below
        lda row_high+1,x
        sta below+1
        ldy #1
@cell:  jsr neighbours
        cpx #3
        beq @live
        cpx #2
        bne @die
        lda (here),y
        cmp #ALIVE
        beq @live
@die:   lda #DEAD
        bne @put
@live:  lda #ALIVE
        inc living
        bne @put
        inc living+1
@put:   sta (target),y
        iny
        cpy #COLUMNS - 1
        bne @cell
        ldx row
        inx
        cpx #ROWS - 1
        bne @row
        rts

; Returns in X how many cells live around column Y. Keeps Y.
neighbours:
        ldx #0
        dey
        count above
        count here
        count below
        iny
        count above
        count below
        iny
        count above
        count here
        count below
        dey
        rts

show:   ldx #ROWS - 2
@row:   jsr point
        ldy #COLUMNS - 2
@cell:  lda (target),y
        sta (here),y
        dey
        bne @cell
        dex
        bne @row
        rts

scroll: ldx #ROWS - 2
@row:   jsr point
        ldy #1
@cell:  iny
        lda (here),y
        dey
        sta (here),y
        iny
        cpy #COLUMNS - 2
        bne @cell
        jsr random_cell
        sta (here),y
        dex
        bne @row
        rts

        .rodata
row_low:
        .repeat ROWS, i
        .byte <(screen + i * COLUMNS)
        .endrepeat
row_high:
        .repeat ROWS, i
        .byte >(screen + i * COLUMNS)
        .endrepeat
_expected:
        .word $1148, $E5C2, $152C, $09E0, $F34B, $0F60, $29A4, $918B
        .word $4275, $2FF8, $5993, $B1D3, $2BB3, $FD49, $E291, $340B
