#!/bin/sh
rm -f "$RECORDS/verified"
