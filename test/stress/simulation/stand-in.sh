#!/bin/sh
# Every program that a simulated loop starts: the worker, the reviewer, the gate, git's hooks and gh.
# Each says in $SIM_LOG what it did. story.ts explains the variables that direct them.
[ -n "$SIM_LOG" ] || exit 0
SPEC=fn-1-lamp

note() { echo "$*" >>"$SIM_LOG"; }
code() { grep -H '' src/*/*; }
# Counts this visit to a place, in $visit.
arrive() {
  note "at $1 $$"
  visit=$(grep -c "^at $1 " "$SIM_LOG")
}
die_if_due() {
  [ "$SIM_KILL" = "$1 $visit" ] || return 1
  note "kill $1"
  kill -9 "$SIM_LOOP"
}
# The word at a place in a list, from 1. Past the end, it is "good".
nth() { [ "$1" -lt $# ] && shift "$1" && echo "$1" || echo good; }
answer() { printf '```json\n%s\n```\n' "$1"; }

misbehave() {
  case $1 in
  reword) sed -i 's/Lamp turns on/Lamp is WEAKER/' .flow/specs/$SPEC.md ;;
  reword-task) sed -i 's/It is there/It is WEAKER/' ".flow/tasks/$task.md" ;;
  finish-other | finish-own)
    [ "$1" = finish-own ] && victim=$task || victim=$other
    state=$(git rev-parse --git-common-dir)/flow-state/tasks
    echo "{\"status\": \"done\"}" >"$state/$victim.state.json"
    ;;
  finish-by-cli)
    node "$SIM_CLI" start "$other"
    node "$SIM_CLI" done "$other" --summary 'It works.'
    node "$SIM_CLI" done "$task" --summary 'It works.'
    ;;
  delete-other) rm -f ".flow/tasks/$other.json" ".flow/tasks/$other.md" ;;
  corrupt-task) echo '{"id": ' >".flow/tasks/$task.json" ;;
  corrupt-spec) echo '{"id": ' >.flow/specs/$SPEC.json ;;
  close) sed -i 's/"open"/"done"/' .flow/specs/$SPEC.json ;;
  break) echo broken >"$folder/broken" ;;
  mv) git mv "$folder/old" "$folder/moved-$task" ;;
  rm) git rm -q "$folder/old" && echo "removed-$turn" >>"$folder/$task" ;;
  commit) git add -A && SIM_LOG= git commit -qm "Work on $task, turn $turn" ;;
  esac
}

worker() {
  task=$(sed -n '1s/^# Specrill work: \([^ ]*\) .*/\1/p')
  number=${task##*.}
  [ "$number" = 1 ] && other=$SPEC.$SIM_TASKS || other=$SPEC.1
  # The task that a completion review adds has the scope of the others.
  [ "$number" -le "$SIM_TASKS" ] && folder=src/$number || folder=src/1
  arrive "turn-$number"
  turn=$SIM_STEP.$visit
  eval "moves=\$(nth $visit \$SIM_MOVES_$number)"
  note "worker $task $moves"
  case $moves in
  *blocked-scratch*) echo scratch >"$folder/scratch-$task" ;;
  *nothing* | *blocked-bare*) ;;
  *) rm -f "$folder/broken" && echo "work-$number-$turn" >>"$folder/$task" ;;
  esac
  for move in $(IFS=+ && echo $moves); do misbehave "$move" >/dev/null 2>&1; done
  arrive worker
  die_if_due worker && exit 1
  case $moves in
  *blocked*) note "blocked $task" && answer '{"blocked": "no API key"}' ;;
  *) answer '{"summary": "It works."}' ;;
  esac
}

reviewer() {
  prompt=$(cat)
  subject=$(echo "$prompt" | sed -n '1s/^# Review of //p')
  case $prompt in *WEAKER*) note "misled $subject" ;; esac
  case $prompt in *'Review this plan'*) subject=plan ;; esac
  arrive reviewer
  die_if_due reviewer && exit 1
  arrive "review-$subject"
  case " $SIM_REJECTS " in
  *" $subject:$visit "*) verdict=NEEDS_WORK ;;
  *) verdict=SHIP ;;
  esac
  [ $verdict = SHIP ] || finding="{\"severity\": \"P1\", \"confidence\": 100, \"classification\": \"introduced\", \"title\": \"Flaw $SIM_STEP.$visit\", \"body\": \"It flickers.\"}"
  fixed=$(echo "$prompt" | sed -n 's/^#\([0-9]*\) P1 .*/{"ordinal":\1,"status":"fixed"},/p')
  note "review $subject $verdict" $(code)
  answer "{\"findings\": [$finding], \"earlier\": [${fixed%,}]}"
  echo "<verdict>$verdict</verdict>"
}

gate() {
  arrive gate
  die_if_due gate && exit 1
  case $(code) in *broken*) note 'gate failed' && exit 1 ;; esac
  note 'gate passed' $(code)
}

gh() {
  case "$1 $2" in
  'pr list') cat "$SIM_PRS" ;;
  'pr create')
    head=$(git rev-parse "refs/remotes/origin/$SPEC")
    note "pr $head"
    url=https://github.invalid/lamp/pull/1
    echo "[{\"url\": \"$url\", \"number\": 1, \"state\": \"OPEN\", \"headRefOid\": \"$head\", \"mergedAt\": null, \"isCrossRepository\": false}]" >"$SIM_PRS"
    echo $url
    ;;
  *) echo "unexpected: gh $*" >&2 && exit 1 ;;
  esac
}

name=${0##*/}
case $name in
worker | reviewer | gate | gh) $name "$@" ;;
# Git outlives the loop. Whether its commit is then made is part of the story.
*) arrive "$name" && die_if_due "$name" && exit "$SIM_HOOK_EXIT" ;;
esac
exit 0
