; Two jobs in packed decimal: a diary that steps a date and a time from one
; appointment to the next, and every digit of a factorial. The D flag is set only
; around the sums. There is no SBC, which sim65 2.19 gets wrong in decimal.

        .import   rand, mix, finish
        .export   _round, _expected

APPOINTMENTS = 250

number     = $2000              ; the factorial, least significant byte first
times_low  = $2100              ; the factor times each of $00 to $99
times_high = $2200

        .zeropage
minute:  .res 1
hour:    .res 1
day:     .res 1
month:   .res 1
year:    .res 1
century: .res 1
weekday: .res 1
left:    .res 1
factor:  .res 1
length:  .res 1
carry:   .res 1

        .code
_round: pha
        jsr diary
        pla
        clc
        adc #83
        jsr factorial
        ldy length
@print: lda number-1,y
        lsr a
        lsr a
        lsr a
        lsr a
        ora #'0'
        jsr mix
        lda number-1,y
        and #$0F
        ora #'0'
        jsr mix
        dey
        bne @print
        jmp finish

; Starts on Monday, 1 January 1996.
diary:  ldx #6
@start: lda epoch,x
        sta minute,x
        dex
        bpl @start
        lda #APPOINTMENTS
        sta left
@next:  jsr rand
        and #$37
        jsr add_minutes
        jsr rand
        and #$17
        jsr add_hours
        jsr rand
        and #15
        tay
@days:  jsr tomorrow
        dey
        bpl @days
        ldx #6
@note:  lda minute,x
        jsr mix
        dex
        bpl @note
        dec left
        bne @next
        rts

add_minutes:
        sed
        clc
        adc minute
        cmp #$60
        bcc @store
        adc #$39                ; with the carry, 100 - 60
        sta minute
        lda #1
        bne add_hours
@store: sta minute
        cld
        rts

add_hours:
        sed
        clc
        adc hour
        cmp #$24
        bcc @store
        adc #$75                ; with the carry, 100 - 24
        sta hour
        cld
        jmp tomorrow
@store: sta hour
        cld
        rts

tomorrow:
        ldx weekday
        inx
        cpx #7
        bcc @week
        ldx #0
@week:  stx weekday
        jsr last_day
        cmp day
        sed
        beq @month
        lda day
        clc
        adc #1
        sta day
        cld
        rts
@month: lda #1
        sta day
        clc
        adc month
        sta month
        cmp #$13
        bcc @done
        lda #1
        sta month
        lda year
        adc #0
        sta year
        lda century
        adc #0
        sta century
@done:  cld
        rts

; Returns the last day of this month in A.
last_day:
        ldx month
        cpx #2
        bne @plain
        lda year
        bne @leap
        lda century
@leap:  and #$13                ; a multiple of 4: even tens with 0, 4 or 8,
        beq @long               ; or odd tens with 2 or 6
        cmp #$12
        bne @plain
@long:  lda #$29
        rts
@plain: lda lengths-1,x
        rts

; Sets number to A!, for A up to 99.
factorial:
        sta left
        lda #0
        sta factor
        lda #1
        sta number
        sta length
@next:  sed
        lda factor
        clc
        adc #1
        sta factor
        jsr tabulate
        jsr multiply
        cld
        dec left
        bne @next
        rts

tabulate:
        lda #0
        sta times_low
        sta times_high
        tax
@entry: txa
        clc
        adc #1
        bcs @done
        tay
        lda times_low,x
        adc factor
        sta times_low,y
        lda times_high,x
        adc #0
        sta times_high,y
        tya
        tax
        bne @entry
@done:  rts

multiply:
        ldy #0
        sty carry
@byte:  ldx number,y
        lda times_low,x
        clc
        adc carry
        sta number,y
        lda times_high,x
        adc #0
        sta carry
        iny
        cpy length
        bne @byte
        tax
        beq @done
        sta number,y
        inc length
@done:  rts

        .rodata
epoch:  .byte $00, $00, $01, $01, $96, $19, 0
lengths:
        .byte $31, $28, $31, $30, $31, $30, $31, $31, $30
        .res 6                  ; months are decimal too
        .byte $31, $30, $31
_expected:
        .word $48DC, $EB45, $364E, $C0CF, $E505, $E9CE, $D789, $083C
        .word $2546, $1769, $8E44, $E3F0, $B4EF, $8713, $2C93, $B3D8
