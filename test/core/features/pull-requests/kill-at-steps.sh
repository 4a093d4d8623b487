#!/bin/sh
# Runs the real gh or git, which is $1. It kills the runner at each point that no earlier runner has reached: before a
# call that reads from GitHub, and both before and after one that changes it or a local branch. The latter are new points
# after each turn. $KILLS holds the runner's `pid`, the number of `turns` so far, and a folder for each point `reached`.

# Until there is a turn, there is nothing to continue.
[ -f "$KILLS/turns" ] || exec "$@"

body=
case " $* " in *' --input '*) body=$(cat) ;; esac
call() { if [ -n "$body" ]; then printf %s "$body" | "$@"; else "$@"; fi; }
request() { echo "$*" | grep -oE '(GET|POST|PATCH|PUT) [^ ?]+' | sed -E 's,repos/acme/shop,,; s,/[0-9a-f]+(/|$),\1,; s,/, ,g; s,  , ,'; }

change=
case " $* $body" in
  *'"mutation '*) change=ready ;;
  *' graphql '*) read=reviews ;;
  *' --method GET '*) read=$(request "$@") ;;
  *' --method '*) change=$(request "$@") ;;
  *'/logs '*) read=log ;;
  *' ls-remote '*) read=branches ;;
  *' push --quiet '*) change=push ;;
  # What clears up after a kill is no step of the run.
  *-unfinished*) exec "$@" ;;
  *' branch --no-track '* | *' fetch '*' . '*) change=commit ;;
  *) exec "$@" ;;
esac

killOnce() { mkdir "$KILLS/reached/$1" 2>/dev/null && kill -9 "$(cat "$KILLS/pid")" && exit 1; }
if [ -z "$change" ]; then
  killOnce "before $read"
  call "$@"
  exit
fi
turn=$(cat "$KILLS/turns")
killOnce "turn $turn, before $change"
call "$@" || exit
killOnce "turn $turn, after $change"
exit 0
