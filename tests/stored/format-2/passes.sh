# Asks for the square of the case's number, and then of the next lower one, for half the points.
read n < $1; echo $n; read reply
test "$reply" = $((n * n)) || exit 43
test $n = 6 || echo $((n - 1)) > $3nextpass.in
echo 0.5 > $3score.txt
exit 42
