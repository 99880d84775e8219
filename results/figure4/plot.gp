# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
400 70.566 0.13894603
800 73.264 0.15184202
1600 75.828 0.1287012
2400 76.946 0.18348297
3200 77.638 0.10781466
4800 78.598 0.076772391
END
$ours0 << END
400 70.566 0.13894603
800 73.264 0.15184202
1600 75.828 0.1287012
2400 76.946 0.18348297
3200 77.638 0.10781466
4800 78.598 0.076772391
END
$paper0 << END
400 71.3 0
800 73.6 0
1600 75.6 0
2400 76.7 0
3200 77.4 0
4800 78.3 0
END
$bars1 << END
400 69.422 0.12463547
800 71.756 0.1675291
1600 73.334 0.06720119
2400 74.432 0.086336551
3200 74.354 0.091411159
4800 75.336 0.15603205
END
$ours1 << END
400 69.422 0.12463547
800 71.756 0.1675291
1600 73.334 0.06720119
2400 74.432 0.086336551
3200 74.354 0.091411159
4800 75.336 0.15603205
END
$paper1 << END
400 68.8 0
800 71.1 0
1600 72.6 0
2400 73.5 0
3200 74.3 0
4800 75.3 0
END
$bars2 << END
400 72.334 0.11430661
800 75.166 0.15085092
1600 76.742 0.16490603
2400 77.836 0.14797297
3200 77.994 0.20021488
4800 78.736 0.12808591
END
$ours2 << END
400 72.334 0.11430661
800 75.166 0.15085092
1600 76.742 0.16490603
2400 77.836 0.14797297
3200 77.994 0.20021488
4800 78.736 0.12808591
END
$paper2 << END
400 71.4 0
800 74 0
1600 76 0
2400 77 0
3200 77.5 0
4800 78.3 0
END
$bars3 << END
400 71.032 0.19538168
800 73.91 0.17991665
1600 75.682 0.078319857
2400 76.656 0.041303753
3200 77.374 0.08219489
4800 78.308 0.17133009
END
$ours3 << END
400 71.032 0.19538168
800 73.91 0.17991665
1600 75.682 0.078319857
2400 76.656 0.041303753
3200 77.374 0.08219489
4800 78.308 0.17133009
END
$paper3 << END
400 69.8 0
800 72.8 0
1600 75.1 0
2400 76 0
3200 76.6 0
4800 77.3 0
END
set title "Figure 4: one layer on CIFAR-10 by number of features, five-fold\ncross-validation"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 90.0/884, screen 590.0/884, screen 70.0/470, screen 390.0/470
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set xrange [136:5064]
set xlabel "features"
set xtics ("400" 400, "800" 800, "1600" 1600, "2400" 2400, "3200" 3200, "4800" 4800)
set yrange [68.196155:79.467931]
set ylabel "accuracy, \045"
set grid ytics lt 1 lc rgb "#e4e4e4"

set terminal svg size 884,470 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 1:2:3 with yerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 1:2 with linespoints lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     $paper0 using 1:2 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#0072B2" lw 2 pt 7 ps 0.7 title "NOMP-20", \
     $bars1 using 1:2:3 with yerrorbars lc rgb "#D55E00" pt -1 notitle, \
     $ours1 using 1:2 with linespoints lc rgb "#D55E00" lw 2 pt 5 ps 0.7 notitle, \
     $paper1 using 1:2 with points lc rgb "#D55E00" lw 1.2 pt 4 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#D55E00" lw 2 pt 5 ps 0.7 title "OMP-5", \
     $bars2 using 1:2:3 with yerrorbars lc rgb "#009E73" pt -1 notitle, \
     $ours2 using 1:2 with linespoints lc rgb "#009E73" lw 2 pt 9 ps 0.7 notitle, \
     $paper2 using 1:2 with points lc rgb "#009E73" lw 1.2 pt 8 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#009E73" lw 2 pt 9 ps 0.7 title "Soft threshold", \
     $bars3 using 1:2:3 with yerrorbars lc rgb "#CC79A7" pt -1 notitle, \
     $ours3 using 1:2 with linespoints lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 notitle, \
     $paper3 using 1:2 with points lc rgb "#CC79A7" lw 1.2 pt 12 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 title "Nonnegative soft threshold", \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

# A paper has its own caption.
unset title
set margins screen 90.0/884, screen 590.0/884, screen 70.0/410, screen 390.0/410
set terminal pdfcairo size 884/96.0,410/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
