LIVES   equ 3
BUFFER  equ 8001h
