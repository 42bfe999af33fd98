# Spellbug for the TS2068: zxemu's re-creation of an unsigned game of 1984, from CATS Library
# Tape 10. It is written from a description, and shares no code, words or clues with it.
#
# The top of the screen is eight plots of 8 by 8 characters, four to a row, numbered from 1.
#
#   w$, c$  the word and its clue      s$(p)  the letter on plot p, or a space
#   a$      the answer so far          d$(p)  the row and column of each of its n(p) tiles
#
# Graphics A and B are the bug, with its mouth open and shut. C to F are tiles.
#autostart 6900

  10 REM Spellbug: a re-creation of an unsigned 1984 game from CATS Library Tape 10
  20 DEF FN r(x)=1+INT (RND*x)
  30 DEF FN y(p)=8*(p>4): DEF FN x(p)=8*(p-1)-32*(p>4)
  40 DEF FN s(k)=STICK (k,1)+(STICK (k,2) AND NOT STICK (k,1)): REM either stick
  50 GO TO 500

# BASIC searches for lines and variables from the start, so the busiest of both come first.
# The letter is printed in the corner, white on white, where POINT can read its dots.
 100 REM Magnify the letter of plot p
 110 PRINT AT 21,0; INK 7;s$(p)
 120 LET top=FN y(p)+7: LET side=FN x(p): LET t$="": LET b$=CHR$ (145+FN r(4)): INK FN r(4)
 130 FOR y=6 TO 1 STEP -1: FOR x=0 TO 6
 140 IF POINT (x,y) THEN PRINT AT top-y,side+x;b$: LET t$=t$+CHR$ (top-y)+CHR$ (side+x)
 150 NEXT x: NEXT y
 160 INK 0: PRINT AT 21,0;" ": LET d$(p)=t$: LET n(p)=LEN t$/2
 170 RETURN

 200 REM Gobble the letter of plot p, tile by tile
 210 LET b=0
 220 FOR i=1 TO 2*n(p) STEP 2
 230 LET y=CODE d$(p,i): LET x=CODE d$(p,i+1): LET b=NOT b
 240 PRINT AT y,x; INK 2;CHR$ (144+b): BEEP .01,12*b: PRINT AT y,x;" "
 250 NEXT i
 260 LET s$(p)=" "
 270 RETURN

# The ROM leaves each new key at 23560, so one that comes while the last is printed is not lost.
 300 REM Take a typed answer
 310 PRINT #1;AT 1,1;"Type the word, and press ENTER": POKE 23560,0
 320 PRINT AT 20,12;a$; INK 2;"\a";TAB 21;
 330 IF NOT PEEK 23560 THEN PAUSE 0
 340 LET k=PEEK 23560: POKE 23560,0: IF k>96 THEN LET k=k-32
 350 IF k>64 AND k<91 AND LEN a$<8 THEN LET a$=a$+CHR$ k
 360 IF k=12 AND a$<>"" THEN LET a$=a$( TO LEN a$-1)
 370 IF k<>13 OR a$="" THEN GO TO 320
 380 IF a$=w$ THEN GO TO 410
 390 GO SUB miss: LET a$="": IF tries THEN GO TO 320
 400 RETURN
 410 PRINT AT 20,12+LEN a$;" ": IF r=2 OR r=4 THEN RETURN : REM these vanish whole
 420 FOR l=1 TO LEN w$: LET p=1
 430 IF s$(p)<>w$(l) THEN LET p=p+1: GO TO 430
 440 GO SUB gobble: NEXT l
 450 RETURN

 500 REM Name the routines
 510 BORDER 7: PAPER 7: INK 0: CLS
 520 LET x=0: LET y=0: LET top=0: LET side=0: LET t$="": LET b$="": LET k=0: LET a$=""
 530 LET magnify=100: LET gobble=200: LET setup=1000: LET title=1500: LET deal=2000
 540 LET keyboard=300: LET joystick=4000: LET miss=5500: LET verdict=6000: LET choice=6500
 550 GO SUB setup

 600 REM A game of five words
 610 GO SUB title
 620 RANDOMIZE : LET score=0
 630 FOR r=1 TO 5
 640 GO SUB deal
 650 IF joy THEN GO SUB joystick
 660 IF NOT joy THEN GO SUB keyboard
 670 GO SUB verdict
 680 NEXT r
 690 CLS : PRINT AT 8,5;"You spelled ";score;" out of 5."
 700 FOR i=1 TO score: PRINT AT 11,9+2*i; INK 2;"\a": BEEP .15,4*i: NEXT i
 710 PRINT AT 15,2;"SPACE or FIRE to play again"
 720 GO SUB choice: IF k$<>" " AND NOT fire THEN GO TO 720
 730 GO TO 600

# READ fails after the last word, so words can be added with no count to keep up.
1000 REM Define the graphics, and count the words
1010 RESTORE 7000: FOR i=0 TO 47: READ b: POKE USR "a"+i,b: NEXT i
1020 LET words=0: RESTORE 8000
1030 ON ERR GO TO 1050
1040 READ w$,c$: LET words=words+1: GO TO 1040
1050 ON ERR RESET
1060 LET left=0: DIM d$(8,112): DIM n(8)
1070 RETURN

1500 REM The title and the choices
1510 CLS : LET s$="SPELLBUG"
1520 FOR p=1 TO 8: GO SUB magnify: NEXT p
1530 PRINT AT 16,1; INK 1;"A re-creation of a 1984 game"'" from CATS Library Tape 10"
1540 PRINT AT 19,1;"Keyboard: press SPACE"'" Joystick: press FIRE"
1550 GO SUB choice: IF k$<>" " AND NOT fire THEN GO TO 1550
1560 LET joy=fire: BEEP .1,12
1570 PRINT AT 19,1;"With clues: SPACE or FIRE"'" Without:    N";TAB 31
1580 GO SUB choice: IF k$<>" " AND k$<>"N" AND NOT fire THEN GO TO 1580
1590 LET clues=k$<>"N": BEEP .1,16
1600 RETURN

# u$ marks the words that have been played. None comes twice until all have come once.
2000 REM Choose a word, and scatter its letters
2010 IF NOT left THEN DIM u$(words): LET left=words
2020 LET w=FN r(words): IF u$(w)<>" " THEN GO TO 2020
2030 LET u$(w)="*": LET left=left-1
2040 RESTORE 8000: FOR i=1 TO w: READ w$,c$: NEXT i
2050 LET s$="        ": LET t$=""
2060 FOR i=1 TO LEN w$
2070 LET p=FN r(8): IF s$(p)<>" " THEN GO TO 2070
2080 LET s$(p)=w$(i): NEXT i
2090 FOR p=1 TO 8: LET t$=t$+(s$(p) AND s$(p)<>" "): NEXT p
2100 IF t$=w$ THEN GO TO 2050
2110 CLS : FOR p=1 TO 8: IF s$(p)<>" " THEN GO SUB magnify
2120 NEXT p
2130 LET a$="": LET tries=3
2140 PRINT AT 16,0; PAPER 4;" Word ";r;" of 5  Score ";score;"  Tries 3 "
2150 IF clues THEN PRINT AT 18,(32-LEN c$)/2; INK 1;c$
2160 PLOT 84,20: DRAW 87,0: DRAW 0,-17: DRAW -87,0: DRAW 0,17
2170 RETURN

# STICK adds 1 for up, 2 for down, 4 for left and 8 for right. The bug moves a plot at a time.
4000 REM Let the bug eat the letters in order
4010 PRINT #1;AT 1,1;"FIRE at each letter, in order": LET p=1
4020 PRINT AT FN y(p)+7,FN x(p)+3; INK 2; PAPER 6; BRIGHT 1;"\a↑"
4030 IF FN s(1) OR FN s(2) THEN GO TO 4030
4040 LET d=FN s(1): LET fire=FN s(2): IF NOT d AND NOT fire THEN GO TO 4040
4050 PRINT AT FN y(p)+7,FN x(p)+3;"  ": IF fire THEN GO TO 4100
4060 LET v=d-4*INT (d/4): LET h=d-v
4070 LET p=p+4*(v=2 AND p<5)-4*(v=1 AND p>4)+(h=8 AND FN x(p)<24)-(h=4 AND FN x(p)>0)
4080 BEEP .02,p: GO TO 4020
4100 IF s$(p)=" " THEN GO TO 4020
4110 IF s$(p)<>w$(LEN a$+1) THEN GO SUB miss: GO TO 4130
4120 LET a$=a$+s$(p): GO SUB gobble: PRINT AT 20,12;a$
4130 IF tries AND a$<>w$ THEN GO TO 4020
4140 RETURN

5500 REM A wrong answer
5510 LET tries=tries-1: PRINT AT 16,29; PAPER 4;tries
5520 BORDER 2: BEEP .2,-8: BEEP .3,-14: BORDER 7
5530 RETURN

6000 REM Praise the player, or teach the word
6010 INPUT ""
6020 IF tries THEN GO TO 6060
6030 PRINT AT 20,4;"It is";AT 20,12; FLASH 1;w$; FLASH 0;TAB 21;
6040 FOR i=1 TO LEN w$: BEEP .4,-i: NEXT i: PAUSE 120
6050 GO TO 6090
6060 LET score=score+1: RESTORE 7100: FOR i=1 TO FN r(5): READ t$: NEXT i
6070 PRINT AT 16,20; PAPER 4;score: PRINT AT 20,23; INK 2; FLASH 1;t$
6080 FOR i=0 TO 12 STEP 4: BEEP .12,i: NEXT i: PAUSE 60
6090 FOR i=1 TO 8: LET b=USR 65000: PAUSE 4: NEXT i
6100 RETURN

6500 REM Wait for a choice: a key k$, in capitals, or fire
6510 POKE 23560,0
6520 IF FN s(2) THEN GO TO 6520
6530 LET k$=CHR$ PEEK 23560: LET fire=FN s(2)
6540 IF k$=CHR$ 0 AND NOT fire THEN GO TO 6530
6550 IF k$>="a" AND k$<="z" THEN LET k$=CHR$ (CODE k$-32)
6560 RETURN

6900 REM The tape starts here
6910 CLEAR 64999: LOAD ""CODE : RUN

7000 REM The graphics
7010 DATA 36,24,62,108,248,252,126,82
7020 DATA 36,24,62,109,255,255,126,41
7030 DATA 0,127,127,127,127,127,127,127
7040 DATA 60,126,255,255,255,255,126,60
7050 DATA 255,255,195,219,219,195,255,255
7060 DATA 102,255,255,126,126,255,255,102

7100 REM The praise
7110 DATA "Yummy!","Tasty!","Super!","Crunchy!","Bravo!"

8000 REM The words, of 3 to 8 capitals, and their clues, of up to 32 characters
8010 DATA "ANCHOR","It keeps a ship in one place"
8020 DATA "BALLOON","It floats away if you let go"
8030 DATA "BANANA","A long yellow fruit"
8040 DATA "BISCUIT","A small, flat, baked snack"
8050 DATA "BRIDGE","It takes a road over a river"
8060 DATA "CACTUS","A prickly desert plant"
8070 DATA "CAMERA","It takes photographs"
8080 DATA "CASTLE","A home with towers and a moat"
8090 DATA "CHIMNEY","Smoke goes up it"
8100 DATA "COMPASS","Its needle points north"
8110 DATA "DINOSAUR","A giant reptile of long ago"
8120 DATA "DOLPHIN","A clever, leaping sea mammal"
8130 DATA "EIGHTH","It comes after seventh"
8140 DATA "ELEPHANT","It has a trunk and tusks"
8150 DATA "ENVELOPE","A letter travels inside it"
8160 DATA "GHOST","It haunts old houses"
8170 DATA "GIRAFFE","The tallest animal"
8180 DATA "GUITAR","It has six strings to strum"
8190 DATA "HONEY","Bees make it"
8200 DATA "IGLOO","A house made of snow"
8210 DATA "JOURNEY","A long trip"
8220 DATA "KANGAROO","It hops, and has a pouch"
8230 DATA "KNIFE","It goes with a fork"
8240 DATA "KNUCKLE","A joint in your finger"
8250 DATA "LIBRARY","You borrow books here"
8260 DATA "LIQUID","Neither solid nor gas"
8270 DATA "MOSQUITO","A whining insect that bites"
8280 DATA "OCTOPUS","It has eight arms"
8290 DATA "ORCHARD","Where apple trees grow"
8300 DATA "PENGUIN","A bird that swims in icy seas"
8310 DATA "PYRAMID","A pharaoh's pointed tomb"
8320 DATA "QUEUE","A line of people waiting"
8330 DATA "RAINBOW","An arch made by sun and showers"
8340 DATA "RHYTHM","The beat of the music"
8350 DATA "SANDWICH","Lunch between two slices"
8360 DATA "SCISSORS","Two blades that cut paper"
8370 DATA "SQUIRREL","It buries nuts for the winter"
8380 DATA "THUMB","Your shortest, thickest finger"
8390 DATA "TONGUE","You taste with it"
8400 DATA "UMBRELLA","It keeps the rain off"
8410 DATA "VOLCANO","A mountain that erupts"
8420 DATA "WHISTLE","A referee blows it"
8430 DATA "WIZARD","He casts spells"
8440 DATA "YACHT","A boat for racing or cruising"
8450 DATA "ZEBRA","A horse's striped cousin"
