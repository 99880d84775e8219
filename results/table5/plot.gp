# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
0 72.76 0.200025
1 78.082 0.12399194
2 78.014 0.13283825
END
$ours0 << END
0 72.76 0.200025
1 78.082 0.12399194
2 78.014 0.13283825
END
$paper0 << END
0 67.3 0
1 77.2 0
2 77.3 0
END
set title "Table 5: the second layer alone on CIFAR-10, five-fold\ncross-validation"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 328.0/1066, screen 828.0/1066, screen 70.0/246, screen 166.0/246
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [3-0.5:-0.5]
set ytics scale 0 ("Soft threshold, then OMP" 0, "Soft threshold, then NOMP" 1, "Nonnegative soft threshold, then NOMP" 2)
set xrange [66.64564:78.860351]
set xlabel "accuracy, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 1066,246 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     $paper0 using 2:1 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

# A paper has its own caption.
unset title
set margins screen 328.0/1066, screen 828.0/1066, screen 70.0/186, screen 166.0/186
set terminal pdfcairo size 1066/96.0,186/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
