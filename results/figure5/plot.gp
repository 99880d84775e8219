# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
50 56.187 0.22964248
100 61.204 0.12309166
200 65.632 0.12471122
400 69.223 0.12845276
1000 73.238 0.13296449
END
$ours0 << END
50 56.187 0.22964248
100 61.204 0.12309166
200 65.632 0.12471122
400 69.223 0.12845276
1000 73.238 0.13296449
END
$paper0 << END
50 54.8 0.8
100 60.4 0.5
200 64.9 0.5
400 69 0.3
1000 73.1 0.3
END
$bars1 << END
50 50.996 0.25387749
100 55.292 0.27262021
200 60.165 0.084396551
400 64.321 0.11990228
1000 70.361 0.31177788
END
$ours1 << END
50 50.996 0.25387749
100 55.292 0.27262021
200 60.165 0.084396551
400 64.321 0.11990228
1000 70.361 0.31177788
END
$quoted2 << END
50 54 0
100 59 0
200 64.4 0
400 68 0
1000 72.4 0
END
$quoted3 << END
50 53.8 0
100 58.1 0
200 62.1 0
400 66.5 0
1000 70.9 0
END
$quoted4 << END
50 46.5 0
100 54.8 0
200 58.9 0
400 64.6 0
1000 70.3 0
END
set title "Figure 5: one layer with few labels, CIFAR-10 test accuracy"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 90.0/972, screen 590.0/972, screen 70.0/450, screen 390.0/450
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set logscale x
set xrange [41.774206:1196.9108]
set xlabel "labels per class"
set xtics ("50" 50, "100" 100, "200" 200, "400" 400, "1000" 1000)
set yrange [44.886:75.014]
set ylabel "accuracy, \045"
set grid ytics lt 1 lc rgb "#e4e4e4"

set terminal svg size 972,450 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 1:2:3 with yerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 1:2 with linespoints lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     $paper0 using 1:2 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with linespoints lc rgb "#0072B2" lw 2 pt 7 ps 0.7 title "NOMP-20", \
     $bars1 using 1:2:3 with yerrorbars lc rgb "#D55E00" pt -1 notitle, \
     $ours1 using 1:2 with linespoints lc rgb "#D55E00" lw 2 pt 5 ps 0.7 notitle, \
     keyentry with linespoints lc rgb "#D55E00" lw 2 pt 5 ps 0.7 title "Soft threshold", \
     $quoted2 using 1:2 with linespoints lc rgb "#009E73" lw 1.2 dt 2 pt 8 ps 0.9 notitle, \
     keyentry with linespoints lc rgb "#009E73" lw 1.2 dt 2 pt 8 ps 0.9 title "Spike-and-slab (quoted)", \
     $quoted3 using 1:2 with linespoints lc rgb "#CC79A7" lw 1.2 dt 2 pt 12 ps 0.9 notitle, \
     keyentry with linespoints lc rgb "#CC79A7" lw 1.2 dt 2 pt 12 ps 0.9 title "L1 sparse coding (quoted)", \
     $quoted4 using 1:2 with linespoints lc rgb "#E69F00" lw 1.2 dt 2 pt 10 ps 0.9 notitle, \
     keyentry with linespoints lc rgb "#E69F00" lw 1.2 dt 2 pt 10 ps 0.9 title "Soft threshold, as published (quoted)", \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

# A paper has its own caption.
unset title
set margins screen 90.0/972, screen 590.0/972, screen 70.0/410, screen 390.0/410
set terminal pdfcairo size 972/96.0,410/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
