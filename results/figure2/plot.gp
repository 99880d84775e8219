# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
4.1 5.830695 0.014337444
13.7 3.4822877 0.013476372
19.7 2.271726 0.012436037
24.1 1.5633393 0.011281017
33.7 0.60243755 0.0078934226
END
$ours0 << END
4.1 5.830695 0.014337444
13.7 3.4822877 0.013476372
19.7 2.271726 0.012436037
24.1 1.5633393 0.011281017
33.7 0.60243755 0.0078934226
END
$paper0 << END
4.1 4.04 0
13.7 2.3 0
19.7 1.44 0
24.1 0.97 0
33.7 0.36 0
END
$bars1 << END
4.1 7.0386936 0.017680396
13.7 4.7807778 0.016607181
19.7 3.637388 0.014588728
24.1 2.8282561 0.013176768
33.7 1.3451647 0.01036266
END
$ours1 << END
4.1 7.0386936 0.017680396
13.7 4.7807778 0.016607181
19.7 3.637388 0.014588728
24.1 2.8282561 0.013176768
33.7 1.3451647 0.01036266
END
$paper1 << END
4.1 5.04 0
13.7 3.35 0
19.7 2.48 0
24.1 1.87 0
33.7 0.86 0
END
$bars2 << END
4.1 8.2715882 0.02122513
13.7 5.8539509 0.021367957
19.7 4.8463059 0.019308285
24.1 4.1508222 0.017291461
33.7 2.6007076 0.012922795
END
$ours2 << END
4.1 8.2715882 0.02122513
13.7 5.8539509 0.021367957
19.7 4.8463059 0.019308285
24.1 4.1508222 0.017291461
33.7 2.6007076 0.012922795
END
$paper2 << END
4.1 6.59 0
13.7 4.75 0
19.7 3.96 0
24.1 3.4 0
33.7 2.09 0
END
$bars3 << END
4.1 3.0271175 0.0070145922
13.7 1.5221329 0.0069095414
19.7 0.95643768 0.006067417
24.1 0.65146055 0.0052808202
33.7 0.25173852 0.0035165251
END
$ours3 << END
4.1 3.0271175 0.0070145922
13.7 1.5221329 0.0069095414
19.7 0.95643768 0.006067417
24.1 0.65146055 0.0052808202
33.7 0.25173852 0.0035165251
END
$paper3 << END
4.1 2.45 0
13.7 1.24 0
19.7 0.77 0
24.1 0.52 0
33.7 0.2 0
END
$bars4 << END
4.1 2.3045213 0.0050646859
13.7 1.070267 0.0050526782
19.7 0.68198891 0.0045139644
24.1 0.48566937 0.0039515614
33.7 0.21328088 0.0027055271
END
$ours4 << END
4.1 2.3045213 0.0050646859
13.7 1.070267 0.0050526782
19.7 0.68198891 0.0045139644
24.1 0.48566937 0.0039515614
33.7 0.21328088 0.0027055271
END
$paper4 << END
4.1 1.84 0
13.7 0.9 0
19.7 0.6 0
24.1 0.44 0
33.7 0.2 0
END
$bars5 << END
4.1 2.1453815 0.0048407786
13.7 0.96653429 0.004819512
19.7 0.58949358 0.004298199
24.1 0.4056821 0.0037193837
33.7 0.17005435 0.0023904046
END
$ours5 << END
4.1 2.1453815 0.0048407786
13.7 0.96653429 0.004819512
19.7 0.58949358 0.004298199
24.1 0.4056821 0.0037193837
33.7 0.17005435 0.0023904046
END
$paper5 << END
4.1 1.61 0
13.7 0.72 0
19.7 0.45 0
24.1 0.32 0
33.7 0.14 0
END
set title "Figure 2: distance between the codes of clean and noisy patches"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 90.0/828, screen 590.0/828, screen 70.0/450, screen 390.0/450
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set xrange [2.324:35.476]
set xlabel "SNR, dB"
set xtics ("4.1" 4.1, "13.7" 13.7, "19.7" 19.7, "24.1" 24.1, "33.7" 33.7)
set yrange [-0.3491688:8.7819821]
set ylabel "code distance"
set grid ytics lt 1 lc rgb "#e4e4e4"

set terminal svg size 828,450 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 1:2:3 with yerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 1:2 with linespoints lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     $paper0 using 1:2 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#0072B2" lw 2 pt 7 ps 0.7 title "OMP-5", \
     $bars1 using 1:2:3 with yerrorbars lc rgb "#D55E00" pt -1 notitle, \
     $ours1 using 1:2 with linespoints lc rgb "#D55E00" lw 2 pt 5 ps 0.7 notitle, \
     $paper1 using 1:2 with points lc rgb "#D55E00" lw 1.2 pt 4 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#D55E00" lw 2 pt 5 ps 0.7 title "OMP-10", \
     $bars2 using 1:2:3 with yerrorbars lc rgb "#009E73" pt -1 notitle, \
     $ours2 using 1:2 with linespoints lc rgb "#009E73" lw 2 pt 9 ps 0.7 notitle, \
     $paper2 using 1:2 with points lc rgb "#009E73" lw 1.2 pt 8 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#009E73" lw 2 pt 9 ps 0.7 title "OMP-20", \
     $bars3 using 1:2:3 with yerrorbars lc rgb "#CC79A7" pt -1 notitle, \
     $ours3 using 1:2 with linespoints lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 notitle, \
     $paper3 using 1:2 with points lc rgb "#CC79A7" lw 1.2 pt 12 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 title "NOMP-5", \
     $bars4 using 1:2:3 with yerrorbars lc rgb "#E69F00" pt -1 notitle, \
     $ours4 using 1:2 with linespoints lc rgb "#E69F00" lw 2 pt 11 ps 0.7 notitle, \
     $paper4 using 1:2 with points lc rgb "#E69F00" lw 1.2 pt 10 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#E69F00" lw 2 pt 11 ps 0.7 title "NOMP-10", \
     $bars5 using 1:2:3 with yerrorbars lc rgb "#56B4E9" pt -1 notitle, \
     $ours5 using 1:2 with linespoints lc rgb "#56B4E9" lw 2 pt 7 ps 0.7 notitle, \
     $paper5 using 1:2 with points lc rgb "#56B4E9" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#56B4E9" lw 2 pt 7 ps 0.7 title "NOMP-20", \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

set terminal pdfcairo size 828/96.0,450/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
