; CRC-16/CCITT (polynomial $1021), a byte at a time by table.

.zeropage
crc:            .res 2

.code

; Adds the byte in A to crc. Keeps X, as a caller that loops over a buffer wants.
crc16_update:
        eor crc+1
        tay
        lda crc
        eor table_hi,y
        sta crc+1
        lda table_lo,y
        sta crc
        rts

.macro crc_table shift
        .repeat 256, i
        entry .set i << 8
        .repeat 8
        entry .set ((entry << 1) ^ ((entry >> 15) * $1021)) & $ffff
        .endrepeat
        .byte <(entry >> shift)
        .endrepeat
.endmacro

.rodata
        .align 256
table_lo:
        crc_table 0
table_hi:
        crc_table 8

.segment "LOADADDR"
        .word $1000
