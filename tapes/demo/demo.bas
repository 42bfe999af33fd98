# The zxemu demo. This part prints the words; demo.asm does all that moves.
#autostart 400

  10 REM zxemu demo
  20 BORDER 0: PAPER 0: INK 7: CLS

 100 REM The words
 110 PRINT AT 13,4; BRIGHT 1;"ZX Spectrum, ZX80, ZX81"
 120 PRINT AT 14,11; BRIGHT 1;"and Timex"
 130 PRINT AT 16,5; INK 5;"exact to the T-state"
 140 PRINT AT 21,1; INK 4;"SPACE for BASIC"

# Graphic A is a triangle. Each cell joins two colours along its diagonal.
 150 REM The rainbow in the corner
 160 FOR y=0 TO 7: POKE USR "a"+y,2^(y+1)-1: NEXT y
 170 LET r$="\{b1p0i2}\a\{p2i6}\a\{p6i4}\a\{p4i5}\a\{p5i0}\a"
 180 FOR y=1 TO 7: PRINT AT 14+y,32-y;r$( TO 2+5*(y-(y-5)*(y>5))): NEXT y
 190 PRINT #1;AT 0,24;r$;AT 1,23;r$;

 200 REM Run until SPACE is pressed
 210 LET wrong=USR 32768
 220 BORDER 7: PAPER 7: INK 0: CLS
 230 IF wrong THEN GO TO 300
 240 PRINT "RUN shows the demo again.": GO TO 9999

 300 PRINT "This demo is timed to the beam"'"of a 48K Spectrum. Run it with"'"--model 48k.": GO TO 9999

 400 REM The tape starts here
 410 IF PEEK 23733<255 THEN GO TO 300: REM only 16K
 420 BORDER 0: PAPER 0: INK 0: CLEAR 32767: LOAD ""CODE : RUN
