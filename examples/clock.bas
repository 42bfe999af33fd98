10 OUT 63,0: LET h=IN 63
20 OUT 63,1: LET m=IN 63
30 OUT 63,2: LET s=IN 63
40 PRINT h;"h ";m;"m ";s;"s"
