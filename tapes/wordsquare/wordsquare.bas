# WORDSQUARE for the TS2068: zxemu's re-creation of the word search maker that James Dupuy
# translated from the TS1000. It is written from a description, and shares no code with it.
#
#   n            the number of words      g$(400)      the grid, row by row; a space is free
#   w$(i), l(i)  a word and its length    p(i), s(i)   its first cell, and the step to its next
#   o$           the words' numbers, longest word first
#autostart 10

  10 REM WORDSQUARE: a re-creation of the program that James Dupuy translated for the TS2068
  20 DEF FN r(x)=INT (RND*x)
  30 DEF FN y(p)=INT ((p+19)/20): DEF FN x(p)=p-20*INT ((p-1)/20)
  40 DEF FN w$(i)=w$(i, TO l(i))
  50 GO TO 600

# BASIC searches for lines and variables from the start, so the busiest of both come first.
 100 REM Fill the free cells with any letters
 110 LET m$="Filling the gaps...": GO SUB say
 120 FOR y=0 TO 19
 130 FOR c=20*y+1 TO 20*y+20
 140 IF g$(c)=" " THEN LET g$(c)=CHR$ (65+INT (RND*26))
 150 NEXT c
 160 PRINT AT y+1,1;g$(c-20 TO c-1)
 170 NEXT y
 180 RETURN

 200 REM Find a place p and a step s for word i, of z letters
 210 FOR t=1 TO 100
 220 LET dx=FN r(3)-1: LET dy=(FN r(3)-1)*(a<3): IF NOT dx AND NOT dy THEN GO TO 220
 230 LET x=FN r(20-(z-1)*ABS dx)+(z-1)*(dx<0)
 240 LET y=FN r(20-(z-1)*ABS dy)+(z-1)*(dy<0)
 250 IF a=3 THEN LET y=FN x(7*i+shift)-1
 260 LET p=20*y+x+1: LET s=20*dy+dx: LET c=p
 270 FOR j=1 TO z
 280 IF g$(c)<>" " THEN IF g$(c)<>w$(i,j) THEN GO TO 310
 290 LET c=c+s: NEXT j
 300 LET jammed=0: RETURN
 310 NEXT t
 320 LET jammed=1: RETURN

 400 REM Write word i into the grid, and into the list beside it
 410 LET p(i)=p: LET s(i)=s
 420 FOR j=1 TO z
 430 LET g$(p)=w$(i,j): IF watch THEN PRINT AT FN y(p),FN x(p);g$(p)
 440 LET p=p+s: NEXT j
 450 LET t$=FN w$(i): IF z>10 THEN LET t$=t$( TO 9)+"-"
 460 PRINT AT i,22; INK 1;t$: BEEP .02,i
 470 RETURN

# INVERSE changes the dots, not the colours, so COPY prints the answers too.
 500 REM Show the answers, or hide them again
 510 LET m$="": GO SUB say
 520 FOR i=1 TO n: LET p=p(i)
 530 FOR j=1 TO l(i): PRINT AT FN y(p),FN x(p); INVERSE shown;g$(p): LET p=p+s(i): NEXT j
 540 NEXT i
 550 RETURN

 600 REM Start here
 610 LET c=0: DIM g$(400): LET j=0: LET p=0: LET s=0: LET i=0
 620 LET fill=100: LET place=200: LET write=400: LET answers=500: LET title=1000
 630 LET ask=2000: LET hide=3000: LET frame=4000: LET printout=5000: LET key=8000: LET say=8100
 640 BORDER 1: PAPER 7: INK 0: CLS : POKE 23658,8: REM capitals
 650 GO SUB title

 700 REM A new puzzle
 710 GO SUB ask
 720 LET m$="Watch the words being hidden?   Y or N": GO SUB say
 730 GO SUB key: IF k$<>"Y" AND k$<>"N" THEN GO TO 730
 740 LET watch=k$="Y"
 750 RANDOMIZE : GO SUB hide: GO SUB fill: LET shown=0

 800 REM The menu
 810 LET m$="A answers  P print  M mix again N new words         Q quit": GO SUB say
 820 GO SUB key
 830 IF k$="A" THEN LET shown=NOT shown: GO SUB answers: GO TO 800
 840 IF k$="P" THEN GO SUB printout: GO TO 800
 850 IF k$="M" THEN GO TO 750
 860 IF k$="N" THEN GO TO 700
 870 IF k$<>"Q" THEN GO TO 820
 880 POKE 23658,0: BORDER 7: CLS : GO TO 9999

1000 REM The title
1010 LET t$="WORDSQUARE"
1020 FOR i=1 TO 10
1030 PRINT AT i,11; INK 1;t$(i TO );t$( TO i-1);AT i,11; PAPER 6; BRIGHT 1;t$(i)
1040 IF i=1 THEN PRINT AT 1,11; PAPER 6; BRIGHT 1; INK 1;t$
1050 BEEP .06,2*i
1060 NEXT i
1070 PRINT AT 13,1;"Hides your words in a puzzle,"'" across, down and diagonally,"
1080 PRINT " forwards and backwards."
1090 PRINT AT 18,1; INK 1;"A re-creation of the program"'" that James Dupuy translated"
1100 PRINT INK 1;" for the TS2068."
1110 LET m$="Press a key": GO SUB say: GO SUB key
1120 RETURN

# ON ERR is there for the down arrow, which stops an INPUT LINE.
2000 REM Ask for the words
2010 DIM w$(20,20): DIM l(20): LET n=0: LET o$="": LET m$=""
2020 CLS : PRINT INK 1'" Type 2 to 20 words."'" ENTER alone ends the list."
2030 FOR i=1 TO n: GO SUB 2600: NEXT i
2040 IF n=20 THEN RETURN
2050 ON ERR GO TO 2060
2060 INPUT (m$)'"Word ";(n+1);": "; LINE a$
2070 ON ERR RESET
2080 IF a$="" AND n>1 THEN RETURN
2090 GO SUB 2300
2100 IF m$<>"" THEN BEEP .2,-10: GO TO 2020
2110 LET n=n+1: LET w$(n)=b$: LET l(n)=LEN b$: LET i=n: GO SUB 2600
2120 LET j=0: FOR i=1 TO n-1: LET j=j+(l(i)>=l(n)): NEXT i
2130 LET o$=o$( TO j)+CHR$ n+o$(j+1 TO )
2140 GO TO 2040

2300 REM Make a$ a word b$, or say in m$ what is wrong
2310 IF a$="" THEN LET m$="A puzzle needs two words.": RETURN
2320 LET b$="": LET m$=""
2330 FOR i=1 TO LEN a$
2340 LET c$=a$(i): IF c$>="a" AND c$<="z" THEN LET c$=CHR$ (CODE c$-32)
2350 IF c$>="A" AND c$<="Z" THEN LET b$=b$+c$: GO TO 2370
2360 IF c$<>" " AND c$<>"-" AND c$<>"'" THEN LET m$="Letters only, please.": RETURN
2370 NEXT i
2380 IF LEN b$<2 OR LEN b$>20 THEN LET m$="A word has 2 to 20 letters.": RETURN
2390 FOR i=1 TO n
2400 IF FN w$(i)=b$ THEN LET m$="You have that one already."
2410 NEXT i
2420 RETURN

2600 REM List word i, in two columns of ten
2610 LET t$=FN w$(i): IF l(i)>15 THEN LET t$=t$( TO 14)+"-"
2620 PRINT AT 3+i-10*(i>10),1+16*(i>10);t$
2630 RETURN

# Long words go in first, while there is room. If two attempts jam, each word gets a row of its
# own, which always works.
3000 REM Hide the words
3010 DIM p(20): DIM s(20)
3020 FOR a=1 TO 3
3030 LET g$="": GO SUB frame: LET m$="Hiding the words...": GO SUB say
3040 LET shift=FN r(20)
3050 FOR o=1 TO n: LET i=CODE o$(o): LET z=l(i)
3060 GO SUB place: IF jammed THEN NEXT a
3070 GO SUB write
3080 NEXT o
3090 RETURN

4000 REM An empty frame
4010 CLS : PRINT INK 2;"▗▄▄▄▄▄WORDSQUARE▄▄▄▄▄▖"
4020 FOR y=1 TO 20: PRINT INK 2;"▐";TAB 21;"▌": NEXT y
4030 PRINT INK 2;"▝▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▘"
4040 RETURN

5000 REM Print the puzzle, then the words in full
5010 LET m$="Printing...": GO SUB say
5020 COPY
5030 LPRINT : LPRINT "Find these ";n;" words:": LPRINT
5040 FOR i=1 TO n: LPRINT FN w$(i): NEXT i
5050 LPRINT : LPRINT : LPRINT
5060 RETURN

8000 REM Wait for a key k$, in capitals
8010 PAUSE 0: LET k$=CHR$ PEEK 23560
8020 IF k$>="a" AND k$<="z" THEN LET k$=CHR$ (CODE k$-32)
8030 RETURN

8100 REM Say m$ at the foot of the screen
8110 INPUT "": PRINT #1;AT 0,0;m$;
8120 RETURN
