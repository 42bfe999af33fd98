10 LET n=1+INT (RND*100): LET tries=0
20 PRINT INK 1;"Guess my number, 1 to 100"
30 INPUT g: LET tries=tries+1
40 IF g<n THEN PRINT g;" is too low": GO TO 30
50 IF g>n THEN PRINT g;" is too high": GO TO 30
60 PRINT INK 2;"Right in ";tries
