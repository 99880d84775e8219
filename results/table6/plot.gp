# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
0 49.5 0.49992502
1 53.27 0.49888011
2 58.99 0.4918057
3 61.47 0.48662286
END
$ours0 << END
0 49.5 0.49992502
1 53.27 0.49888011
2 58.99 0.4918057
3 61.47 0.48662286
END
$paper0 << END
0 49 0
1 53.3 0
2 57.7 0
3 60.8 0
END
$quoted0 << END
4 57.5 0
5 61.4 0
END
set title "Table 6: CIFAR-100 test accuracy"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 296.0/1034, screen 796.0/1034, screen 70.0/322, screen 262.0/322
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 3-0.5 to graph 1, first 3+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 5-0.5 to graph 1, first 5+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [6-0.5:-0.5]
set ytics scale 0 ("OMP-5, 1 layer" 0, "NOMP-20, 1 layer" 1, "NOMP-20, 3 layers" 2, "NOMP-20, 3 layers, 7 dictionaries" 3, "Stochastic pooling (quoted)" 4, "Maxout (quoted)" 5)
set xrange [48.222603:62.73402]
set xlabel "accuracy, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 1034,322 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     $paper0 using 2:1 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     $quoted0 using 2:1 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

# A paper has its own caption.
unset title
set margins screen 296.0/1034, screen 796.0/1034, screen 70.0/282, screen 262.0/282
set terminal pdfcairo size 1034/96.0,282/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
