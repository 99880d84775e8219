# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
0 79.34 0.57671483
1 79.32 0.33970576
2 79.84 0.35156792
3 80.2 0.42661458
END
$ours0 << END
0 79.34 0.57671483
1 79.32 0.33970576
2 79.84 0.35156792
3 80.2 0.42661458
END
set title "The last steps to the kernel recipe\n(reduced: sampled data or overridden settings)"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 352.0/882, screen 852.0/882, screen 70.0/278, screen 198.0/278
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 3-0.5 to graph 1, first 3+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [4-0.5:-0.5]
set ytics scale 0 ("Blurred regions and overlapping squares" 0, "The channels\047 means" 1, "NOMP-60 above layer 1" 2, "Enlarged to 48 pixels: the kernel recipe" 3)
set xrange [78.651485:80.738414]
set xlabel "accuracy, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 882,278 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle

# A paper has its own caption.
unset title
set margins screen 352.0/882, screen 852.0/882, screen 70.0/218, screen 198.0/218
set terminal pdfcairo size 882/96.0,218/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
