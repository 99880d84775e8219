# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
4.1 5.9494454 0.014479804
13.7 3.6104644 0.013601906
19.7 2.3741071 0.012744596
24.1 1.6441932 0.011694387
33.7 0.64505251 0.0082596471
END
$ours0 << END
4.1 5.9494454 0.014479804
13.7 3.6104644 0.013601906
19.7 2.3741071 0.012744596
24.1 1.6441932 0.011694387
33.7 0.64505251 0.0082596471
END
$paper0 << END
4.1 4.04 0
13.7 2.3 0
19.7 1.44 0
24.1 0.97 0
33.7 0.36 0
END
$bars1 << END
4.1 7.2790024 0.018096318
13.7 5.0341201 0.01707891
19.7 3.8817963 0.015139346
24.1 3.0440206 0.01392575
33.7 1.4682771 0.011138705
END
$ours1 << END
4.1 7.2790024 0.018096318
13.7 5.0341201 0.01707891
19.7 3.8817963 0.015139346
24.1 3.0440206 0.01392575
33.7 1.4682771 0.011138705
END
$paper1 << END
4.1 5.04 0
13.7 3.35 0
19.7 2.48 0
24.1 1.87 0
33.7 0.86 0
END
$bars2 << END
4.1 8.5675306 0.021188175
13.7 6.1272447 0.021657839
19.7 5.1398975 0.019752542
24.1 4.4469701 0.017858625
33.7 2.8353091 0.013645834
END
$ours2 << END
4.1 8.5675306 0.021188175
13.7 6.1272447 0.021657839
19.7 5.1398975 0.019752542
24.1 4.4469701 0.017858625
33.7 2.8353091 0.013645834
END
$paper2 << END
4.1 6.59 0
13.7 4.75 0
19.7 3.96 0
24.1 3.4 0
33.7 2.09 0
END
$bars3 << END
4.1 3.2004753 0.0070560265
13.7 1.6546908 0.0071348075
19.7 1.0528873 0.0063965079
24.1 0.72431209 0.0056867621
33.7 0.28479718 0.0039090525
END
$ours3 << END
4.1 3.2004753 0.0070560265
13.7 1.6546908 0.0071348075
19.7 1.0528873 0.0063965079
24.1 0.72431209 0.0056867621
33.7 0.28479718 0.0039090525
END
$paper3 << END
4.1 2.45 0
13.7 1.24 0
19.7 0.77 0
24.1 0.52 0
33.7 0.2 0
END
$bars4 << END
4.1 2.4052816 0.0042997691
13.7 1.1492937 0.0044254325
19.7 0.75833081 0.0040584527
24.1 0.55645436 0.003656431
33.7 0.25492395 0.0026099812
END
$ours4 << END
4.1 2.4052816 0.0042997691
13.7 1.1492937 0.0044254325
19.7 0.75833081 0.0040584527
24.1 0.55645436 0.003656431
33.7 0.25492395 0.0026099812
END
$paper4 << END
4.1 1.84 0
13.7 0.9 0
19.7 0.6 0
24.1 0.44 0
33.7 0.2 0
END
$bars5 << END
4.1 1.9915618 0.0028379409
13.7 0.84078325 0.0027413934
19.7 0.49618691 0.0025433865
24.1 0.34116403 0.0023011926
33.7 0.14825623 0.0016506234
END
$ours5 << END
4.1 1.9915618 0.0028379409
13.7 0.84078325 0.0027413934
19.7 0.49618691 0.0025433865
24.1 0.34116403 0.0023011926
33.7 0.14825623 0.0016506234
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
set yrange [-0.36692313:9.0956419]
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

# A paper has its own caption.
unset title
set margins screen 90.0/828, screen 590.0/828, screen 70.0/410, screen 390.0/410
set terminal pdfcairo size 828/96.0,410/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
