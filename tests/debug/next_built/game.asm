        DEVICE ZXSPECTRUMNEXT
        ORG $8000
main:   nextreg $56,40
        call one
        nextreg $56,41
        call two
done:   jr done
        MMU 6, 40, $C000
one:    ld a,1
        nextreg $56,40
        ret
        MMU 6, 41, $C000
two:    ld a,2
        call far
        ret
        MMU 0, 30, $0100
low:    ld a,3
        ret
        ORG $A000
far:    ret
        MMU 6 7, 50, $DFFE
table:  db 1,2,3,4
        SAVEDEV "page4.bin",4,0,$2000
        SAVEDEV "page5.bin",5,0,$2000
        SAVEDEV "page30.bin",30,0,$2000
        SAVEDEV "page40.bin",40,0,$2000
        SAVEDEV "page41.bin",41,0,$2000
        SAVEDEV "page50.bin",50,0,$2000
        SAVEDEV "page51.bin",51,0,$2000
