# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
0 54.9575 0.20236621
1 57.75125 0.20929321
2 58.97875 0.30012758
3 60.1925 0.22025238
4 62.65375 0.25655334
5 66.5375 0.24925584
6 67.48875 0.18502487
END
$ours0 << END
0 54.9575 0.20236621
1 57.75125 0.20929321
2 58.97875 0.30012758
3 60.1925 0.22025238
4 62.65375 0.25655334
5 66.5375 0.24925584
6 67.48875 0.18502487
END
$paper0 << END
0 54.8 0.4
1 58.1 0.5
2 59 0.5
3 60.4 0.5
4 64.6 0.6
5 67.5 0.5
6 67.9 0.6
END
$quoted0 << END
7 59 0.8
8 60.1 1
9 64.5 1
END
set title "Table 7 from STL-10\047s labelled images alone\n(reduced: sampled data or overridden settings)"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 432.0/1170, screen 932.0/1170, screen 70.0/470, screen 390.0/470
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 3-0.5 to graph 1, first 3+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 5-0.5 to graph 1, first 5+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 7-0.5 to graph 1, first 7+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set object rectangle from graph 0, first 9-0.5 to graph 1, first 9+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [10-0.5:-0.5]
set ytics scale 0 ("Soft threshold, 1 layer, 32 px" 0, "OMP-5, 1 layer, 32 px" 1, "NOMP-20, 1 layer, 32 px" 2, "NOMP-20, 2 layers, 32 px" 3, "NOMP-20, 1 layer, 96 px" 4, "NOMP-20, 3 layers, 96 px" 5, "NOMP-20, 3 layers, 96 px, 7 dictionaries" 6, "L1 sparse coding, 1 layer, 32 px (quoted)" 7, "Receptive-field learning, 3 layers, 32 px (quoted)" 8, "Hierarchical matching pursuit (quoted)" 9)
set xrange [53.554:69.346]
set xlabel "accuracy, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 1170,470 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     $paper0 using 2:1 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     $quoted0 using 2:1 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

# A paper has its own caption.
unset title
set margins screen 432.0/1170, screen 932.0/1170, screen 70.0/410, screen 390.0/410
set terminal pdfcairo size 1170/96.0,410/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
