# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$tiles << END
40 88 482 510 1
88 136 482 510 1
136 184 482 510 1
184 232 482 510 1
232 280 482 510 1
40 88 510 538 0
88 136 510 538 0
136 184 510 538 0
184 232 510 538 0.03125
232 280 510 538 0.125
40 88 538 566 0
88 136 538 566 0
136 184 538 566 0
184 232 538 566 0
232 280 538 566 0
40 88 566 594 0
88 136 566 594 0
136 184 566 594 0
184 232 566 594 0
232 280 566 594 0
40 88 594 622 0
88 136 594 622 0
136 184 594 622 0
184 232 594 622 0
232 280 594 622 0
40 88 622 650 0
88 136 622 650 0
136 184 622 650 0
184 232 622 650 0
232 280 622 650 0
320 368 482 510 1
368 416 482 510 1
416 464 482 510 1
464 512 482 510 1
512 560 482 510 1
320 368 510 538 0.2375
368 416 510 538 0.98125
416 464 510 538 1
464 512 510 538 1
512 560 510 538 1
320 368 538 566 0
368 416 538 566 0.3875
416 464 538 566 1
464 512 538 566 1
512 560 538 566 1
320 368 566 594 0
368 416 566 594 0
416 464 566 594 0
464 512 566 594 0
512 560 566 594 0.25625
320 368 594 622 0
368 416 594 622 0
416 464 594 622 0
464 512 594 622 0
512 560 594 622 0
320 368 622 650 0
368 416 622 650 0
416 464 622 650 0
464 512 622 650 0
512 560 622 650 0
600 648 482 510 1
648 696 482 510 1
696 744 482 510 1
744 792 482 510 1
792 840 482 510 1
600 648 510 538 0.05625
648 696 510 538 0.8875
696 744 510 538 0.975
744 792 510 538 1
792 840 510 538 1
600 648 538 566 0
648 696 538 566 0.6875
696 744 538 566 0.9875
744 792 538 566 1
792 840 538 566 1
600 648 566 594 0
648 696 566 594 0
696 744 566 594 0.95
744 792 566 594 1
792 840 566 594 0.98125
600 648 594 622 0
648 696 594 622 0
696 744 594 622 0
744 792 594 622 0
792 840 594 622 0.26875
600 648 622 650 0
648 696 622 650 0
696 744 622 650 0
744 792 622 650 0
792 840 622 650 0
40 88 254 282 1
88 136 254 282 0.925
136 184 254 282 1
184 232 254 282 1
232 280 254 282 1
40 88 282 310 0.73125
88 136 282 310 0.98125
136 184 282 310 1
184 232 282 310 1
232 280 282 310 1
40 88 310 338 0.91875
88 136 310 338 1
136 184 310 338 1
184 232 310 338 1
232 280 310 338 1
40 88 338 366 0
88 136 338 366 0.9
136 184 338 366 0.99375
184 232 338 366 0.99375
232 280 338 366 1
40 88 366 394 0
88 136 366 394 0
136 184 366 394 0
184 232 366 394 0
232 280 366 394 0
40 88 394 422 0
88 136 394 422 0
136 184 394 422 0
184 232 394 422 0
232 280 394 422 0
320 368 254 282 0.6125
368 416 254 282 0.91875
416 464 254 282 1
464 512 254 282 1
512 560 254 282 1
320 368 282 310 0.50625
368 416 282 310 0.79375
416 464 282 310 0.925
464 512 282 310 0.9875
512 560 282 310 0.9875
320 368 310 338 0
368 416 310 338 0.83125
416 464 310 338 0.9375
464 512 310 338 0.975
512 560 310 338 0.925
320 368 338 366 0
368 416 338 366 0
416 464 338 366 0
464 512 338 366 0.9375
512 560 338 366 0.9625
320 368 366 394 0
368 416 366 394 0
416 464 366 394 0
464 512 366 394 0
512 560 366 394 0
320 368 394 422 0
368 416 394 422 0
416 464 394 422 0
464 512 394 422 0
512 560 394 422 0
600 648 254 282 0.5625
648 696 254 282 0.9
696 744 254 282 1
744 792 254 282 1
792 840 254 282 1
600 648 282 310 0.0375
648 696 282 310 0.5375
696 744 282 310 0.90625
744 792 282 310 0.9875
792 840 282 310 0.98125
600 648 310 338 0
648 696 310 338 0
696 744 310 338 0.05
744 792 310 338 0.49375
792 840 310 338 0.9
600 648 338 366 0
648 696 338 366 0
696 744 338 366 0
744 792 338 366 0
792 840 338 366 0
600 648 366 394 0
648 696 366 394 0
696 744 366 394 0
744 792 366 394 0
792 840 366 394 0
600 648 394 422 0
648 696 394 422 0
696 744 394 422 0
744 792 394 422 0
792 840 394 422 0
40 88 26 54 1
88 136 26 54 1
136 184 26 54 1
184 232 26 54 1
232 280 26 54 1
40 88 54 82 0.066666667
88 136 54 82 0.28333333
136 184 54 82 0.63333333
184 232 54 82 0.91666667
232 280 54 82 1
40 88 82 110 0
88 136 82 110 0.05
136 184 82 110 0.25
184 232 82 110 0.71666667
232 280 82 110 0.98333333
40 88 110 138 0
88 136 110 138 0
136 184 110 138 0
184 232 110 138 0
232 280 110 138 0
40 88 138 166 0
88 136 138 166 0
136 184 138 166 0
184 232 138 166 0
232 280 138 166 0
40 88 166 194 0
88 136 166 194 0
136 184 166 194 0
184 232 166 194 0
232 280 166 194 0
END
set title "When does dictionary learning find a planted dictionary\077"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 50.0/1060, screen 890.0/1060, screen 70.0/814, screen 754.0/814
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
unset border
unset xtics
unset ytics
set xrange [0:840]
set yrange [0:684]
set xlabel "samples"
set ylabel "atoms in a signal, k"
set cbrange [0:1]
set cblabel "share of atoms recovered"
set palette defined (0 "#fdf3d0", 1 "#6db6d6", 2 "#08457e")
set object rectangle from 40,482 to 280,650 front fs empty border rgb "#444444"
set label "K-means" at 160,664 center front
set label "64" at 64,469 center front
set label "128" at 112,469 center front
set label "256" at 160,469 center front
set label "512" at 208,469 center front
set label "1024" at 256,469 center front
set label "1" at 34,496 right front
set label "2" at 34,524 right front
set label "3" at 34,552 right front
set label "5" at 34,580 right front
set label "8" at 34,608 right front
set label "12" at 34,636 right front
set object rectangle from 320,482 to 560,650 front fs empty border rgb "#444444"
set label "K-SVD" at 440,664 center front
set label "64" at 344,469 center front
set label "128" at 392,469 center front
set label "256" at 440,469 center front
set label "512" at 488,469 center front
set label "1024" at 536,469 center front
set label "1" at 314,496 right front
set label "2" at 314,524 right front
set label "3" at 314,552 right front
set label "5" at 314,580 right front
set label "8" at 314,608 right front
set label "12" at 314,636 right front
set object rectangle from 600,482 to 840,650 front fs empty border rgb "#444444"
set label "Sparse coding" at 720,664 center front
set label "64" at 624,469 center front
set label "128" at 672,469 center front
set label "256" at 720,469 center front
set label "512" at 768,469 center front
set label "1024" at 816,469 center front
set label "1" at 594,496 right front
set label "2" at 594,524 right front
set label "3" at 594,552 right front
set label "5" at 594,580 right front
set label "8" at 594,608 right front
set label "12" at 594,636 right front
set object rectangle from 40,254 to 280,422 front fs empty border rgb "#444444"
set label "ER-SpUD" at 160,436 center front
set label "64" at 64,241 center front
set label "128" at 112,241 center front
set label "256" at 160,241 center front
set label "512" at 208,241 center front
set label "1024" at 256,241 center front
set label "1" at 34,268 right front
set label "2" at 34,296 right front
set label "3" at 34,324 right front
set label "5" at 34,352 right front
set label "8" at 34,380 right front
set label "12" at 34,408 right front
set object rectangle from 320,254 to 560,422 front fs empty border rgb "#444444"
set label "Alternating minimisation" at 440,436 center front
set label "64" at 344,241 center front
set label "128" at 392,241 center front
set label "256" at 440,241 center front
set label "512" at 488,241 center front
set label "1024" at 536,241 center front
set label "1" at 314,268 right front
set label "2" at 314,296 right front
set label "3" at 314,324 right front
set label "5" at 314,352 right front
set label "8" at 314,380 right front
set label "12" at 314,408 right front
set object rectangle from 600,254 to 840,422 front fs empty border rgb "#444444"
set label "Overlapping clustering" at 720,436 center front
set label "64" at 624,241 center front
set label "128" at 672,241 center front
set label "256" at 720,241 center front
set label "512" at 768,241 center front
set label "1024" at 816,241 center front
set label "1" at 594,268 right front
set label "2" at 594,296 right front
set label "3" at 594,324 right front
set label "5" at 594,352 right front
set label "8" at 594,380 right front
set label "12" at 594,408 right front
set object rectangle from 40,26 to 280,194 front fs empty border rgb "#444444"
set label "Sum of squares, 12-D" at 160,208 center front
set label "64" at 64,13 center front
set label "128" at 112,13 center front
set label "256" at 160,13 center front
set label "512" at 208,13 center front
set label "1024" at 256,13 center front
set label "1" at 34,40 right front
set label "2" at 34,68 right front
set label "3" at 34,96 right front
set label "5" at 34,124 right front
set label "8" at 34,152 right front
set label "12" at 34,180 right front
set label "1.00" at 64,496 center font ",11" tc rgb "white" front
set label "1.00" at 112,496 center font ",11" tc rgb "white" front
set label "1.00" at 160,496 center font ",11" tc rgb "white" front
set label "1.00" at 208,496 center font ",11" tc rgb "white" front
set label "1.00" at 256,496 center font ",11" tc rgb "white" front
set label "0.00" at 64,524 center font ",11" tc rgb "black" front
set label "0.00" at 112,524 center font ",11" tc rgb "black" front
set label "0.00" at 160,524 center font ",11" tc rgb "black" front
set label "0.03" at 208,524 center font ",11" tc rgb "black" front
set label "0.12" at 256,524 center font ",11" tc rgb "black" front
set label "0.00" at 64,552 center font ",11" tc rgb "black" front
set label "0.00" at 112,552 center font ",11" tc rgb "black" front
set label "0.00" at 160,552 center font ",11" tc rgb "black" front
set label "0.00" at 208,552 center font ",11" tc rgb "black" front
set label "0.00" at 256,552 center font ",11" tc rgb "black" front
set label "0.00" at 64,580 center font ",11" tc rgb "black" front
set label "0.00" at 112,580 center font ",11" tc rgb "black" front
set label "0.00" at 160,580 center font ",11" tc rgb "black" front
set label "0.00" at 208,580 center font ",11" tc rgb "black" front
set label "0.00" at 256,580 center font ",11" tc rgb "black" front
set label "0.00" at 64,608 center font ",11" tc rgb "black" front
set label "0.00" at 112,608 center font ",11" tc rgb "black" front
set label "0.00" at 160,608 center font ",11" tc rgb "black" front
set label "0.00" at 208,608 center font ",11" tc rgb "black" front
set label "0.00" at 256,608 center font ",11" tc rgb "black" front
set label "0.00" at 64,636 center font ",11" tc rgb "black" front
set label "0.00" at 112,636 center font ",11" tc rgb "black" front
set label "0.00" at 160,636 center font ",11" tc rgb "black" front
set label "0.00" at 208,636 center font ",11" tc rgb "black" front
set label "0.00" at 256,636 center font ",11" tc rgb "black" front
set label "1.00" at 344,496 center font ",11" tc rgb "white" front
set label "1.00" at 392,496 center font ",11" tc rgb "white" front
set label "1.00" at 440,496 center font ",11" tc rgb "white" front
set label "1.00" at 488,496 center font ",11" tc rgb "white" front
set label "1.00" at 536,496 center font ",11" tc rgb "white" front
set label "0.24" at 344,524 center font ",11" tc rgb "black" front
set label "0.98" at 392,524 center font ",11" tc rgb "white" front
set label "1.00" at 440,524 center font ",11" tc rgb "white" front
set label "1.00" at 488,524 center font ",11" tc rgb "white" front
set label "1.00" at 536,524 center font ",11" tc rgb "white" front
set label "0.00" at 344,552 center font ",11" tc rgb "black" front
set label "0.39" at 392,552 center font ",11" tc rgb "black" front
set label "1.00" at 440,552 center font ",11" tc rgb "white" front
set label "1.00" at 488,552 center font ",11" tc rgb "white" front
set label "1.00" at 536,552 center font ",11" tc rgb "white" front
set label "0.00" at 344,580 center font ",11" tc rgb "black" front
set label "0.00" at 392,580 center font ",11" tc rgb "black" front
set label "0.00" at 440,580 center font ",11" tc rgb "black" front
set label "0.00" at 488,580 center font ",11" tc rgb "black" front
set label "0.26" at 536,580 center font ",11" tc rgb "black" front
set label "0.00" at 344,608 center font ",11" tc rgb "black" front
set label "0.00" at 392,608 center font ",11" tc rgb "black" front
set label "0.00" at 440,608 center font ",11" tc rgb "black" front
set label "0.00" at 488,608 center font ",11" tc rgb "black" front
set label "0.00" at 536,608 center font ",11" tc rgb "black" front
set label "0.00" at 344,636 center font ",11" tc rgb "black" front
set label "0.00" at 392,636 center font ",11" tc rgb "black" front
set label "0.00" at 440,636 center font ",11" tc rgb "black" front
set label "0.00" at 488,636 center font ",11" tc rgb "black" front
set label "0.00" at 536,636 center font ",11" tc rgb "black" front
set label "1.00" at 624,496 center font ",11" tc rgb "white" front
set label "1.00" at 672,496 center font ",11" tc rgb "white" front
set label "1.00" at 720,496 center font ",11" tc rgb "white" front
set label "1.00" at 768,496 center font ",11" tc rgb "white" front
set label "1.00" at 816,496 center font ",11" tc rgb "white" front
set label "0.06" at 624,524 center font ",11" tc rgb "black" front
set label "0.89" at 672,524 center font ",11" tc rgb "white" front
set label "0.97" at 720,524 center font ",11" tc rgb "white" front
set label "1.00" at 768,524 center font ",11" tc rgb "white" front
set label "1.00" at 816,524 center font ",11" tc rgb "white" front
set label "0.00" at 624,552 center font ",11" tc rgb "black" front
set label "0.69" at 672,552 center font ",11" tc rgb "white" front
set label "0.99" at 720,552 center font ",11" tc rgb "white" front
set label "1.00" at 768,552 center font ",11" tc rgb "white" front
set label "1.00" at 816,552 center font ",11" tc rgb "white" front
set label "0.00" at 624,580 center font ",11" tc rgb "black" front
set label "0.00" at 672,580 center font ",11" tc rgb "black" front
set label "0.95" at 720,580 center font ",11" tc rgb "white" front
set label "1.00" at 768,580 center font ",11" tc rgb "white" front
set label "0.98" at 816,580 center font ",11" tc rgb "white" front
set label "0.00" at 624,608 center font ",11" tc rgb "black" front
set label "0.00" at 672,608 center font ",11" tc rgb "black" front
set label "0.00" at 720,608 center font ",11" tc rgb "black" front
set label "0.00" at 768,608 center font ",11" tc rgb "black" front
set label "0.27" at 816,608 center font ",11" tc rgb "black" front
set label "0.00" at 624,636 center font ",11" tc rgb "black" front
set label "0.00" at 672,636 center font ",11" tc rgb "black" front
set label "0.00" at 720,636 center font ",11" tc rgb "black" front
set label "0.00" at 768,636 center font ",11" tc rgb "black" front
set label "0.00" at 816,636 center font ",11" tc rgb "black" front
set label "1.00" at 64,268 center font ",11" tc rgb "white" front
set label "0.93" at 112,268 center font ",11" tc rgb "white" front
set label "1.00" at 160,268 center font ",11" tc rgb "white" front
set label "1.00" at 208,268 center font ",11" tc rgb "white" front
set label "1.00" at 256,268 center font ",11" tc rgb "white" front
set label "0.73" at 64,296 center font ",11" tc rgb "white" front
set label "0.98" at 112,296 center font ",11" tc rgb "white" front
set label "1.00" at 160,296 center font ",11" tc rgb "white" front
set label "1.00" at 208,296 center font ",11" tc rgb "white" front
set label "1.00" at 256,296 center font ",11" tc rgb "white" front
set label "0.92" at 64,324 center font ",11" tc rgb "white" front
set label "1.00" at 112,324 center font ",11" tc rgb "white" front
set label "1.00" at 160,324 center font ",11" tc rgb "white" front
set label "1.00" at 208,324 center font ",11" tc rgb "white" front
set label "1.00" at 256,324 center font ",11" tc rgb "white" front
set label "0.00" at 64,352 center font ",11" tc rgb "black" front
set label "0.90" at 112,352 center font ",11" tc rgb "white" front
set label "0.99" at 160,352 center font ",11" tc rgb "white" front
set label "0.99" at 208,352 center font ",11" tc rgb "white" front
set label "1.00" at 256,352 center font ",11" tc rgb "white" front
set label "0.00" at 64,380 center font ",11" tc rgb "black" front
set label "0.00" at 112,380 center font ",11" tc rgb "black" front
set label "0.00" at 160,380 center font ",11" tc rgb "black" front
set label "0.00" at 208,380 center font ",11" tc rgb "black" front
set label "0.00" at 256,380 center font ",11" tc rgb "black" front
set label "0.00" at 64,408 center font ",11" tc rgb "black" front
set label "0.00" at 112,408 center font ",11" tc rgb "black" front
set label "0.00" at 160,408 center font ",11" tc rgb "black" front
set label "0.00" at 208,408 center font ",11" tc rgb "black" front
set label "0.00" at 256,408 center font ",11" tc rgb "black" front
set label "0.61" at 344,268 center font ",11" tc rgb "black" front
set label "0.92" at 392,268 center font ",11" tc rgb "white" front
set label "1.00" at 440,268 center font ",11" tc rgb "white" front
set label "1.00" at 488,268 center font ",11" tc rgb "white" front
set label "1.00" at 536,268 center font ",11" tc rgb "white" front
set label "0.51" at 344,296 center font ",11" tc rgb "black" front
set label "0.79" at 392,296 center font ",11" tc rgb "white" front
set label "0.93" at 440,296 center font ",11" tc rgb "white" front
set label "0.99" at 488,296 center font ",11" tc rgb "white" front
set label "0.99" at 536,296 center font ",11" tc rgb "white" front
set label "0.00" at 344,324 center font ",11" tc rgb "black" front
set label "0.83" at 392,324 center font ",11" tc rgb "white" front
set label "0.94" at 440,324 center font ",11" tc rgb "white" front
set label "0.97" at 488,324 center font ",11" tc rgb "white" front
set label "0.93" at 536,324 center font ",11" tc rgb "white" front
set label "0.00" at 344,352 center font ",11" tc rgb "black" front
set label "0.00" at 392,352 center font ",11" tc rgb "black" front
set label "0.00" at 440,352 center font ",11" tc rgb "black" front
set label "0.94" at 488,352 center font ",11" tc rgb "white" front
set label "0.96" at 536,352 center font ",11" tc rgb "white" front
set label "0.00" at 344,380 center font ",11" tc rgb "black" front
set label "0.00" at 392,380 center font ",11" tc rgb "black" front
set label "0.00" at 440,380 center font ",11" tc rgb "black" front
set label "0.00" at 488,380 center font ",11" tc rgb "black" front
set label "0.00" at 536,380 center font ",11" tc rgb "black" front
set label "0.00" at 344,408 center font ",11" tc rgb "black" front
set label "0.00" at 392,408 center font ",11" tc rgb "black" front
set label "0.00" at 440,408 center font ",11" tc rgb "black" front
set label "0.00" at 488,408 center font ",11" tc rgb "black" front
set label "0.00" at 536,408 center font ",11" tc rgb "black" front
set label "0.56" at 624,268 center font ",11" tc rgb "black" front
set label "0.90" at 672,268 center font ",11" tc rgb "white" front
set label "1.00" at 720,268 center font ",11" tc rgb "white" front
set label "1.00" at 768,268 center font ",11" tc rgb "white" front
set label "1.00" at 816,268 center font ",11" tc rgb "white" front
set label "0.04" at 624,296 center font ",11" tc rgb "black" front
set label "0.54" at 672,296 center font ",11" tc rgb "black" front
set label "0.91" at 720,296 center font ",11" tc rgb "white" front
set label "0.99" at 768,296 center font ",11" tc rgb "white" front
set label "0.98" at 816,296 center font ",11" tc rgb "white" front
set label "0.00" at 624,324 center font ",11" tc rgb "black" front
set label "0.00" at 672,324 center font ",11" tc rgb "black" front
set label "0.05" at 720,324 center font ",11" tc rgb "black" front
set label "0.49" at 768,324 center font ",11" tc rgb "black" front
set label "0.90" at 816,324 center font ",11" tc rgb "white" front
set label "0.00" at 624,352 center font ",11" tc rgb "black" front
set label "0.00" at 672,352 center font ",11" tc rgb "black" front
set label "0.00" at 720,352 center font ",11" tc rgb "black" front
set label "0.00" at 768,352 center font ",11" tc rgb "black" front
set label "0.00" at 816,352 center font ",11" tc rgb "black" front
set label "0.00" at 624,380 center font ",11" tc rgb "black" front
set label "0.00" at 672,380 center font ",11" tc rgb "black" front
set label "0.00" at 720,380 center font ",11" tc rgb "black" front
set label "0.00" at 768,380 center font ",11" tc rgb "black" front
set label "0.00" at 816,380 center font ",11" tc rgb "black" front
set label "0.00" at 624,408 center font ",11" tc rgb "black" front
set label "0.00" at 672,408 center font ",11" tc rgb "black" front
set label "0.00" at 720,408 center font ",11" tc rgb "black" front
set label "0.00" at 768,408 center font ",11" tc rgb "black" front
set label "0.00" at 816,408 center font ",11" tc rgb "black" front
set label "1.00" at 64,40 center font ",11" tc rgb "white" front
set label "1.00" at 112,40 center font ",11" tc rgb "white" front
set label "1.00" at 160,40 center font ",11" tc rgb "white" front
set label "1.00" at 208,40 center font ",11" tc rgb "white" front
set label "1.00" at 256,40 center font ",11" tc rgb "white" front
set label "0.07" at 64,68 center font ",11" tc rgb "black" front
set label "0.28" at 112,68 center font ",11" tc rgb "black" front
set label "0.63" at 160,68 center font ",11" tc rgb "black" front
set label "0.92" at 208,68 center font ",11" tc rgb "white" front
set label "1.00" at 256,68 center font ",11" tc rgb "white" front
set label "0.00" at 64,96 center font ",11" tc rgb "black" front
set label "0.05" at 112,96 center font ",11" tc rgb "black" front
set label "0.25" at 160,96 center font ",11" tc rgb "black" front
set label "0.72" at 208,96 center font ",11" tc rgb "white" front
set label "0.98" at 256,96 center font ",11" tc rgb "white" front
set label "0.00" at 64,124 center font ",11" tc rgb "black" front
set label "0.00" at 112,124 center font ",11" tc rgb "black" front
set label "0.00" at 160,124 center font ",11" tc rgb "black" front
set label "0.00" at 208,124 center font ",11" tc rgb "black" front
set label "0.00" at 256,124 center font ",11" tc rgb "black" front
set label "0.00" at 64,152 center font ",11" tc rgb "black" front
set label "0.00" at 112,152 center font ",11" tc rgb "black" front
set label "0.00" at 160,152 center font ",11" tc rgb "black" front
set label "0.00" at 208,152 center font ",11" tc rgb "black" front
set label "0.00" at 256,152 center font ",11" tc rgb "black" front
set label "0.00" at 64,180 center font ",11" tc rgb "black" front
set label "0.00" at 112,180 center font ",11" tc rgb "black" front
set label "0.00" at 160,180 center font ",11" tc rgb "black" front
set label "0.00" at 208,180 center font ",11" tc rgb "black" front
set label "0.00" at 256,180 center font ",11" tc rgb "black" front

set terminal svg size 1060,814 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $tiles using 1:3:1:2:3:4:5 with boxxyerror fs solid noborder lc palette notitle

# A paper has its own caption.
unset title
set margins screen 50.0/1060, screen 890.0/1060, screen 70.0/774, screen 754.0/774
set terminal pdfcairo size 1060/96.0,774/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
