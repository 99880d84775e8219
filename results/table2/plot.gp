# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
0 1 1.5606546e-18
0.01 0.75401614 0.0033885226
0.02 0.6050918 0.0038112442
0.03 0.49595944 0.0039073443
0.04 0.40826562 0.003866791
END
$ours0 << END
0 1 1.5606546e-18
0.01 0.75401614 0.0033885226
0.02 0.6050918 0.0038112442
0.03 0.49595944 0.0039073443
0.04 0.40826562 0.003866791
END
$paper0 << END
0 1 0
0.01 0.71 0
0.02 0.54 0
0.03 0.43 0
0.04 0.34 0
END
$bars1 << END
0 1 1.9681773e-18
0.01 0.96022616 0.00054458488
0.02 0.89056587 0.0010561482
0.03 0.80116013 0.0016748568
0.04 0.70436999 0.0022305418
END
$ours1 << END
0 1 1.9681773e-18
0.01 0.96022616 0.00054458488
0.02 0.89056587 0.0010561482
0.03 0.80116013 0.0016748568
0.04 0.70436999 0.0022305418
END
$paper1 << END
0 1 0
0.01 0.92 0
0.02 0.8 0
0.03 0.68 0
0.04 0.57 0
END
set title "Table 2: correlation between the codes of a grating and its rotation"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 90.0/828, screen 590.0/828, screen 70.0/450, screen 390.0/450
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set xrange [-0.0024:0.0424]
set xlabel "angle, in units of \317\200"
set xtics ("0" 0, "0.01" 0.01, "0.02" 0.02, "0.03" 0.03, "0.04" 0.04)
set yrange [0.3004:1.0396]
set ylabel "code correlation"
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
     keyentry with linespoints lc rgb "#D55E00" lw 2 pt 5 ps 0.7 title "NOMP-20", \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

# A paper has its own caption.
unset title
set margins screen 90.0/828, screen 590.0/828, screen 70.0/410, screen 390.0/410
set terminal pdfcairo size 828/96.0,410/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
