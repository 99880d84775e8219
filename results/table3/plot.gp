# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
-0.3 68.74 0.18338484
0.7 73.724 0.12039934
1.7 74.354 0.091411159
2.7 73.304 0.20257344
END
$ours0 << END
-0.3 68.74 0.18338484
0.7 73.724 0.12039934
1.7 74.354 0.091411159
2.7 73.304 0.20257344
END
$paper0 << END
-0.3 69.2 0
0.7 72.9 0
1.7 74.5 0
2.7 73.5 0
END
$bars1 << END
-0.1 67.064 0.16442628
0.9 72.18 0.056302753
1.9 73.584 0.12580143
2.9 72.818 0.13990711
END
$ours1 << END
-0.1 67.064 0.16442628
0.9 72.18 0.056302753
1.9 73.584 0.12580143
2.9 72.818 0.13990711
END
$paper1 << END
-0.1 67.3 0
0.9 71.6 0
1.9 73.6 0
2.9 73.2 0
END
$bars2 << END
0.1 69.98 0.1128273
1.1 75.212 0.15004666
2.1 75.106 0.13140015
3.1 75.594 0.14260435
END
$ours2 << END
0.1 69.98 0.1128273
1.1 75.212 0.15004666
2.1 75.106 0.13140015
3.1 75.594 0.14260435
END
$paper2 << END
0.1 69.2 0
1.1 74.6 0
2.1 74.9 0
3.1 75.7 0
END
$bars3 << END
0.3 74.34 0.094973681
1.3 77.77 0.14652645
2.3 77.22 0.17245289
3.3 77.638 0.10781466
END
$ours3 << END
0.3 74.34 0.094973681
1.3 77.77 0.14652645
2.3 77.22 0.17245289
3.3 77.638 0.10781466
END
$paper3 << END
0.3 74.6 0
1.3 77.1 0
2.3 76.3 0
3.3 77.4 0
END
set title "Table 3: dictionary against encoder on CIFAR-10, five-fold\ncross-validation"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 160.0/898, screen 660.0/898, screen 70.0/398, screen 318.0/398
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 3-0.5 to graph 1, first 3+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [4-0.5:-0.5]
set ytics scale 0 ("Random" 0, "Random patches" 1, "K-means, unsplit" 2, "K-means, split" 3)
set xrange [66.238557:78.577544]
set xlabel "accuracy, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 898,398 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     $paper0 using 2:1 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 title "OMP-5", \
     $bars1 using 2:1:3 with xerrorbars lc rgb "#D55E00" pt -1 notitle, \
     $ours1 using 2:1 with points lc rgb "#D55E00" lw 2 pt 5 ps 0.7 notitle, \
     $paper1 using 2:1 with points lc rgb "#D55E00" lw 1.2 pt 4 ps 1.25 notitle, \
     keyentry with points lc rgb "#D55E00" lw 2 pt 5 ps 0.7 title "OMP-20", \
     $bars2 using 2:1:3 with xerrorbars lc rgb "#009E73" pt -1 notitle, \
     $ours2 using 2:1 with points lc rgb "#009E73" lw 2 pt 9 ps 0.7 notitle, \
     $paper2 using 2:1 with points lc rgb "#009E73" lw 1.2 pt 8 ps 1.25 notitle, \
     keyentry with points lc rgb "#009E73" lw 2 pt 9 ps 0.7 title "NOMP-5", \
     $bars3 using 2:1:3 with xerrorbars lc rgb "#CC79A7" pt -1 notitle, \
     $ours3 using 2:1 with points lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 notitle, \
     $paper3 using 2:1 with points lc rgb "#CC79A7" lw 1.2 pt 12 ps 1.25 notitle, \
     keyentry with points lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 title "NOMP-20", \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

# A paper has its own caption.
unset title
set margins screen 160.0/898, screen 660.0/898, screen 70.0/338, screen 318.0/338
set terminal pdfcairo size 898/96.0,338/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
