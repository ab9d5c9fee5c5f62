"""Invented tables in the layouts of public downloads."""

WEATHER_STATION = """\
Hill Farm
Location: 450900E 207200N, Lat 51.761 Lon -1.262, 63 metres up
Estimates are marked with a * after the value.
   yyyy  mm   tmax    tmin      af    rain     sun
              degC    degC    days      mm   hours
   1990   1    8.4     2.7       4    62.8     ---
   1990   2    3.2    -1.8      19    29.3     ---
   1990   3    7.7*   -0.6*     20    25.9    99.1#
Site moved 200 m north
   1990   4   12.6     4.5       0    60.1   120.5#  Provisional
   1990   5   16.8             ---    59.5   150.0
"""
ALIGNED_WITH_GAPS = """\
 year   wheat    oats    rye
 2001    10.5            3.5
 2002    11.5     7.0    4.5
 2003             8.0    5.5
 2004    13.5            6.5
"""
YEAR_COLUMNS = """\
"Data Source","Farm Indicators",

"Last Updated Date","2023-06-29",

"Name","Code","Series","1999","2000","2001","2002","2003",
"Aland","ALA","Yield (t)","","","","","",
"Borduria","BOR","Yield (t)","","1.5","2.5","3.25","",
"Carpania, Rep.","CAR","Yield (t)","","","4.5","5","",
"Drusselstein","DRU","Yield (t)","","","","","",
"Elbonia","ELB","Yield (t)","","2.25","3","6.5","",
"""
REFERENCE_DATASET = """\
Dataset Name:  Springs (Springs.dat)
               Certified Values  (lines 11 to 16)
               Data              (lines 21 to 23)
Data:          1 Response Variable (y)
               3 Observations

     Parameter          Estimate             of Estimate
        B0        -0.262323073774029     0.232818234301152
        B1         1.00211681802045      0.429796848199937E-03

     Standard Deviation   0.884796396144373

Source of Degrees of     Sums of             Mean
Variation  Freedom       Squares            Squares           F Statistic
Regression    1     4255954.13232369   4255954.13232369   5436385.54079785
Residual     34     26.6173985294224   0.782864662630069

Data:       y          x
           0.1        0.2
         338.8      337.4
         118.1      118.2
"""
QUOTED_NAMES = """\
18.0   8   307.0      130.0      3504.   70\t"rover grand tourer"
15.0   8   350.0      ?          3693.   70\t"comet"
24.0   4   113.0      95.00      2372.   71\t"mark ii"
"""
AIR_QUALITY = """\
Date;Time;CO(GT);T;;
10/03/2004;18.00.00;2,6;13,6;;
10/03/2004;19.00.00;2;13,3;;
10/03/2004;20.00.00;2,2;11,9;;
;;;;;
"""
FLAGGED_VALUES = (
    "unit,geo\\time\t2020 \t2019 \t2018 \nNR,AA\t120 bp\t118 \t: \nNR,BB\t340 p\t: c\t300 \n"
    "NR,CC\t215 p\t210 e\t205 \nNR,DD\t410 \t400 b\t390 \n"
)
LOGGER_OUTPUT = "TOA,Hill,CR10,4711\nSTAMP,a,b\nTS,mg/L,NTU\n,Avg,Avg\nx,1,2\nx,3,5\n"
