#!/bin/sh
: >"$RECORDS/verified"
