<testResults>
<sample t="4" sc="1" lb="a"><responseData>&#x1b;&#0;</responseData></sample>
</testResults>
