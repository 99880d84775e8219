# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
-0.2 66.569 0.087717349
0.8 68.682 0.11841359
1.8 69.223 0.12845276
2.8 71.372 0.090526853
3.8 71.913 0.13984952
4.8 73.292 0.13455936
END
$ours0 << END
-0.2 66.569 0.087717349
0.8 68.682 0.11841359
1.8 69.223 0.12845276
2.8 71.372 0.090526853
3.8 71.913 0.13984952
4.8 73.292 0.13455936
END
$paper0 << END
-0.2 67.2 0.3
0.8 67.9 0.4
1.8 69 0.3
2.8 71.3 0.4
3.8 71.7 0.3
4.8 72.2 0.4
END
$quoted0 << END
5.8 70.7 0.7
END
$bars1 << END
0.2 74.43 0.43623768
1.2 77.04 0.42056831
2.2 77.79 0.4156536
3.2 81.1 0.39151886
4.2 82.07 0.38361857
5.2 83.83 0.36820071
END
$ours1 << END
0.2 74.43 0.43623768
1.2 77.04 0.42056831
2.2 77.79 0.4156536
3.2 81.1 0.39151886
4.2 82.07 0.38361857
5.2 83.83 0.36820071
END
$paper1 << END
0.2 75.2 0
1.2 76.4 0
2.2 78 0
3.2 80.9 0
4.2 81.4 0
5.2 82.9 0
END
$quoted1 << END
6.2 82 0
END
set title "Table 4: CIFAR-10 test accuracy by depth"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 376.0/1114, screen 876.0/1114, screen 70.0/424, screen 364.0/424
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 3-0.5 to graph 1, first 3+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 5-0.5 to graph 1, first 5+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [7-0.5:-0.5]
set ytics scale 0 ("OMP-5, 1 layer" 0, "OMP-5, 2 layers" 1, "NOMP-20, 1 layer" 2, "NOMP-20, 2 layers" 3, "NOMP-20, 3 layers" 4, "NOMP-20, 3 layers, 7 dictionaries" 5, "Receptive-field learning, 3 layers (quoted)" 6)
set xrange [65.418268:85.261216]
set xlabel "accuracy, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 1114,424 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     $paper0 using 2:1 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     $quoted0 using 2:1 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 title "400 per class", \
     $bars1 using 2:1:3 with xerrorbars lc rgb "#D55E00" pt -1 notitle, \
     $ours1 using 2:1 with points lc rgb "#D55E00" lw 2 pt 5 ps 0.7 notitle, \
     $paper1 using 2:1 with points lc rgb "#D55E00" lw 1.2 pt 4 ps 1.25 notitle, \
     $quoted1 using 2:1 with points lc rgb "#D55E00" lw 1.2 pt 4 ps 1.25 notitle, \
     keyentry with points lc rgb "#D55E00" lw 2 pt 5 ps 0.7 title "Full data", \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

# A paper has its own caption.
unset title
set margins screen 376.0/1114, screen 876.0/1114, screen 70.0/384, screen 364.0/384
set terminal pdfcairo size 1114/96.0,384/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
