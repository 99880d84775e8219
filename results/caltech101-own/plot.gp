# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
0 51.373716 0.65656214
1 55.014239 0.41027597
2 71.04225 0.83888894
END
$ours0 << END
0 51.373716 0.65656214
1 55.014239 0.41027597
2 71.04225 0.83888894
END
set title "The template for own pictures, on Caltech-101"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 144.0/858, screen 644.0/858, screen 70.0/226, screen 166.0/226
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [3-0.5:-0.5]
set ytics scale 0 ("Soft threshold" 0, "NOMP-20" 1, "Kernel" 2)
set xrange [49.447315:73.150978]
set xlabel "mean accuracy per class, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 858,226 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     keyentry with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 title "Cross-validation"

# A paper has its own caption.
unset title
set margins screen 144.0/858, screen 644.0/858, screen 70.0/186, screen 166.0/186
set terminal pdfcairo size 858/96.0,186/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
