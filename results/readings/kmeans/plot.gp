# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
0 66.161538 0.27665585
1 66.653846 0.49119466
2 67.230769 0.18365133
3 65.415385 0.22734641
4 66.146154 0.35965138
5 65.761538 0.40143972
6 67.792308 0.36943104
7 67.692308 0.24687395
END
$ours0 << END
0 66.161538 0.27665585
1 66.653846 0.49119466
2 67.230769 0.18365133
3 65.415385 0.22734641
4 66.146154 0.35965138
5 65.761538 0.40143972
6 67.792308 0.36943104
7 67.692308 0.24687395
END
set title "Other readings of NOMP\047s dictionary, at a reduced size\n(reduced: sampled data or overridden settings)"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 360.0/890, screen 860.0/890, screen 70.0/406, screen 326.0/406
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 3-0.5 to graph 1, first 3+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 5-0.5 to graph 1, first 5+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 7-0.5 to graph 1, first 7+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [8-0.5:-0.5]
set ytics scale 0 ("K-means on split patches, as in the paper" 0, "Patches at unit length" 1, "One round" 2, "Fifty rounds" 3, "Whitening\047s \316\265 = 0.1" 4, "Exact NOMP" 5, "Each atom\047s larger half" 6, "Signed K-means, by equation 10" 7)
set xrange [65.009616:68.340161]
set xlabel "accuracy, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 890,406 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle

set terminal pdfcairo size 890/96.0,406/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
