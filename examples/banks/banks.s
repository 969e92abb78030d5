; A UxROM cartridge. Each level has a bank, which starts with a routine that returns its number of enemies in A.
        .segment "HEADER"
        .byte "NES", $1a, 4, 0, 2 << 4

        .segment "FOREST"
forest: lda #3
        rts

        .segment "CAVE"
cave:   lda #7
        rts

        .code
; Runs the routine of level X.
enter_level:
        lda level_banks,x
        sta level_banks,x       ; the ROM holds the same byte, which avoids a bus conflict
        jmp $8000
level_banks:
        .byte 1, 2
