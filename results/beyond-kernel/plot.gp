# Written by nomp report. `gnuplot plot.gp` draws plot.svg and plot.pdf.
set encoding utf8
$bars0 << END
0.68 89.44 0.30739542
END
$ours0 << END
0.68 89.44 0.30739542
END
$quoted0 << END
-0.32 82.9 0
END
$bars1 << END
0.84 79.776 0.069716888
END
$ours1 << END
0.84 79.776 0.069716888
END
$quoted1 << END
-0.16 72.2 0.4
END
$bars2 << END
1 69.43 0.4606736
END
$ours2 << END
1 69.43 0.4606736
END
$quoted2 << END
0 60.8 0
END
$bars3 << END
1.16 73.33875 0.18179707
END
$ours3 << END
1.16 73.33875 0.18179707
END
$quoted3 << END
0.16 67.9 0.6
END
$bars4 << END
1.32 82.8125 0.42182966
END
$ours4 << END
1.32 82.8125 0.42182966
END
set title "Beyond the paper: test accuracy of one stack under a kernel"
set border 3 lc rgb "#444444"
set tics nomirror out
set errorbars 0.6
set margins screen 344.0/1114, screen 844.0/1114, screen 70.0/346, screen 286.0/346
set key at graph 1.03, 1 left top Left reverse samplen 2 spacing 1.3
set object rectangle from graph 0, first 1-0.5 to graph 1, first 1+0.5 behind fc rgb "#f4f4f4" fs solid noborder
set yrange [2-0.5:-0.5]
set ytics scale 0 ("Seven stacks, the paper\047s best (quoted)" 0, "One stack" 1)
set xrange [59.063156:91.484239]
set xlabel "accuracy, \045"
set grid xtics lt 1 lc rgb "#e4e4e4"

set terminal svg size 1114,346 dynamic noenhanced font "Helvetica,13" background rgb "white"
set output "plot.svg"
plot $bars0 using 2:1:3 with xerrorbars lc rgb "#0072B2" pt -1 notitle, \
     $ours0 using 2:1 with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 notitle, \
     $quoted0 using 2:1 with points lc rgb "#0072B2" lw 1.2 pt 6 ps 1.25 notitle, \
     keyentry with points lc rgb "#0072B2" lw 2 pt 7 ps 0.7 title "CIFAR-10", \
     $bars1 using 2:1:3 with xerrorbars lc rgb "#D55E00" pt -1 notitle, \
     $ours1 using 2:1 with points lc rgb "#D55E00" lw 2 pt 5 ps 0.7 notitle, \
     $quoted1 using 2:1 with points lc rgb "#D55E00" lw 1.2 pt 4 ps 1.25 notitle, \
     keyentry with points lc rgb "#D55E00" lw 2 pt 5 ps 0.7 title "CIFAR-10, 400 per class", \
     $bars2 using 2:1:3 with xerrorbars lc rgb "#009E73" pt -1 notitle, \
     $ours2 using 2:1 with points lc rgb "#009E73" lw 2 pt 9 ps 0.7 notitle, \
     $quoted2 using 2:1 with points lc rgb "#009E73" lw 1.2 pt 8 ps 1.25 notitle, \
     keyentry with points lc rgb "#009E73" lw 2 pt 9 ps 0.7 title "CIFAR-100", \
     $bars3 using 2:1:3 with xerrorbars lc rgb "#CC79A7" pt -1 notitle, \
     $ours3 using 2:1 with points lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 notitle, \
     $quoted3 using 2:1 with points lc rgb "#CC79A7" lw 1.2 pt 12 ps 1.25 notitle, \
     keyentry with points lc rgb "#CC79A7" lw 2 pt 13 ps 0.7 title "STL-10, 1,000 labels", \
     $bars4 using 2:1:3 with xerrorbars lc rgb "#E69F00" pt -1 notitle, \
     $ours4 using 2:1 with points lc rgb "#E69F00" lw 2 pt 11 ps 0.7 notitle, \
     keyentry with points lc rgb "#E69F00" lw 2 pt 11 ps 0.7 title "STL-10, 5,000 labels", \
     keyentry with points lc rgb "#666666" pt 7 ps 0.7 title "filled: ours", \
     keyentry with points lc rgb "#666666" lw 1.2 pt 6 ps 1.25 title "hollow: the paper\047s"

# A paper has its own caption.
unset title
set margins screen 344.0/1114, screen 844.0/1114, screen 70.0/306, screen 286.0/306
set terminal pdfcairo size 1114/96.0,306/96.0 noenhanced font "Helvetica,13" background rgb "white"
set output "plot.pdf"
replot
unset output
