# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
3 0.33333333 0.19895561
END
$ours0 << END
1 1 0
2 1 0
3 0.33333333 0.19895561
4 0 0
5 0 0
6 0 0
7 0 0
END
$bars1 << END
4 0.95 0.033333333
END
$ours1 << END
1 1 0
2 1 0
3 1 0
4 0.95 0.033333333
5 0 0
6 0 0
7 0 0
END
$bars2 << END
2 0.9 0.040824829
3 0.86666667 0.033333333
4 0.38333333 0.13591255
END
$ours2 << END
1 1 0
2 0.9 0.040824829
3 0.86666667 0.033333333
4 0.38333333 0.13591255
5 0 0
6 0 0
7 0 0
END
$bars3 << END
2 0.55 0.17400511
3 0.016666667 0.016666667
END
$ours3 << END
1 1 0
2 0.55 0.17400511
3 0.016666667 0.016666667
4 0 0
5 0 0
6 0 0
7 0 0
END
$bars4 << END
5 0.016666667 0.016666667
END
$ours4 << END
1 1 0
2 1 0
3 1 0
4 1 0
5 0.016666667 0.016666667
6 0 0
7 0 0
END
set title "How dense may the signals be\077"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 90.0/868, screen 590.0/868, screen 70.0/450, screen 390.0/450
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set xrange [0.64:7.36]
set xlabel "atoms in a signal, of 12"
set xtics ("1" 1, "2" 2, "3" 3, "4" 4, "5" 5, "6" 6, "7" 7)
set yrange [-0.06:1.06]
set ylabel "share of atoms recovered"
set grid ytics lt 1 lc rgb "#e4e4e4"

set terminal svg size 868,450 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 1:2:3 with yerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 1:2 with linespoints lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     keyentry with linespoints lc rgb "#0072B2" lw 2 pt 7 ps 0.7 title "K-SVD", \
     $bars1 using 1:2:3 with yerrorbars lc rgb "#D55E00" pt -1 notitle, \
     $ours1 using 1:2 with linespoints lc rgb "#D55E00" lw 2 pt 5 ps 0.7 notitle, \
     keyentry with linespoints lc rgb "#D55E00" lw 2 pt 5 ps 0.7 title "ER-SpUD", \
     $bars2 using 1:2:3 with yerrorbars lc rgb "#009E73" pt -1 notitle, \
     $ours2 using 1:2 with linespoints lc rgb "#009E73" lw 2 pt 9 ps 0.7 notitle, \
     keyentry with linespoints lc rgb "#009E73" lw 2 pt 9 ps 0.7 title "Alternating minimisation", \
     $bars3 using 1:2:3 with yerrorbars lc rgb "#CC79A7" pt -1 notitle, \
     $ours3 using 1:2 with linespoints lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 notitle, \
     keyentry with linespoints lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 title "Overlapping clustering", \
     $bars4 using 1:2:3 with yerrorbars lc rgb "#E69F00" pt -1 notitle, \
     $ours4 using 1:2 with linespoints lc rgb "#E69F00" lw 2 pt 11 ps 0.7 notitle, \
     keyentry with linespoints lc rgb "#E69F00" lw 2 pt 11 ps 0.7 title "Sum of squares"

# A paper has its own caption.
unset title
set margins screen 90.0/868, screen 590.0/868, screen 70.0/410, screen 390.0/410
set terminal pdfcairo size 868/96.0,410/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
