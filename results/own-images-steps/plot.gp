# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
-0.26666667 70.154062 0.57123585
0.73333333 70.556723 0.551369
1.7333333 71.04225 0.83888894
2.7333333 71.04225 0.83888894
END
$ours0 << END
-0.26666667 70.154062 0.57123585
0.73333333 70.556723 0.551369
1.7333333 71.04225 0.83888894
2.7333333 71.04225 0.83888894
END
$bars1 << END
0 93.570232 0.45057898
1 93.214145 0.52953783
2 93.520489 0.48816529
3 93.520489 0.48816529
END
$ours1 << END
0 93.570232 0.45057898
1 93.214145 0.52953783
2 93.520489 0.48816529
3 93.520489 0.48816529
END
$bars2 << END
0.26666667 94.387541 0.35075072
1.2666667 94.635252 0.32844796
2.2666667 94.828089 0.31974155
3.2666667 94.757688 0.31697027
END
$ours2 << END
0.26666667 94.387541 0.35075072
1.2666667 94.635252 0.32844796
2.2666667 94.828089 0.31974155
3.2666667 94.757688 0.31697027
END
set title "What the template\047s kernel takes from the larger recipe"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 264.0/1082, screen 764.0/1082, screen 70.0/338, screen 278.0/338
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 3-0.5 to graph 1, first 3+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [4-0.5:-0.5]
set ytics scale 0 ("NOMP-30 in layer 2" 0, "The channels\047 means" 1, "NOMP-60 in layer 2" 2, "Small pictures enlarged to 64" 3)
set xrange [68.048925:96.681731]
set xlabel "mean accuracy per class, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 1082,338 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     keyentry with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 title "Caltech-101, 30 per class", \
     $bars1 using 2:1:3 with xerrorbars lc rgb "#D55E00" pt -1 notitle, \
     $ours1 using 2:1 with points lc rgb "#D55E00" lw 2 pt 5 ps 0.7 notitle, \
     keyentry with points lc rgb "#D55E00" lw 2 pt 5 ps 0.7 title "NEU, 20 per class", \
     $bars2 using 2:1:3 with xerrorbars lc rgb "#009E73" pt -1 notitle, \
     $ours2 using 2:1 with points lc rgb "#009E73" lw 2 pt 9 ps 0.7 notitle, \
     keyentry with points lc rgb "#009E73" lw 2 pt 9 ps 0.7 title "PneumoniaMNIST, 100 per class"

# A paper has its own caption.
unset title
set margins screen 264.0/1082, screen 764.0/1082, screen 70.0/298, screen 278.0/298
set terminal pdfcairo size 1082/96.0,298/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
